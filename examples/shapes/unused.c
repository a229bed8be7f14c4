// Nothing calls this, so the linker leaves it in the archive.
int unused(int number) {
    return number + 1;
}
