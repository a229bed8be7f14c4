// Compiles whose time is nearly all constant evaluation, for fitting that counter's weight.
// Compile it with -std=c++20 -DKERNEL=NAME -DROUNDS=N, and raise the compiler's limit of steps.
#include <array>
#include <cstdint>

namespace {

[[maybe_unused]] constexpr uint64_t hash_numbers(int round_count) {
    uint64_t hash = 0;
    for (int round = 0; round < round_count; round++)
        for (int i = 0; i < 1000; ++i)
            hash = (hash * 31) + static_cast<uint64_t>(i);
    return hash;
}

[[maybe_unused]] constexpr uint64_t fill_crc_table(int round_count) {
    std::array<uint32_t, 256> table{};
    for (int round = 0; round < round_count; round++) {
        for (uint32_t byte = 0; byte < table.size(); byte++) {
            uint32_t crc = byte + table[byte];
            for (int bit = 0; bit < 8; bit++)
                crc = (crc >> 1U) ^ (crc & 1U ? 0xEDB88320U : 0);
            table[byte] = crc;
        }
    }
    return table[1];
}

constexpr bool is_prime(int number) {
    for (int divisor = 2; divisor * divisor <= number; divisor += 1)
        if (number % divisor == 0)
            return false;
    return true;
}

[[maybe_unused]] constexpr uint64_t count_primes(int round_count) {
    uint64_t count = 0;
    for (int number = 2; number < round_count * 150; number++)
        count += is_prime(number) ? 1 : 0;
    return count;
}

} // namespace

extern const uint64_t result;
constexpr uint64_t result = KERNEL(ROUNDS);
