# A small image for a Cortex-M3, to try buildstats on.
CC = arm-none-eabi-gcc
CFLAGS = -mcpu=cortex-m3 -mthumb -Os -g -ffunction-sections -fdata-sections

firmware.elf: sensor.o board.ld
	$(CC) $(CFLAGS) -T board.ld -nostartfiles --specs=nosys.specs -Wl,--gc-sections $< -o $@
