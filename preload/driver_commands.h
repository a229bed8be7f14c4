// For `compare`: saves the command of each compiler driver, so that it can be run again.
#pragma once

void bs_save_driver_command(int argc, char **argv);
