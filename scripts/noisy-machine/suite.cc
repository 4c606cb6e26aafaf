// Six benchmarks of ordinary work. EXTRA_PERCENT gives Hash that much more to do.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace {

std::vector<uint32_t> draw(size_t count)
{
    std::mt19937 random(1);
    std::vector<uint32_t> values(count);
    std::generate(values.begin(), values.end(), random);
    return values;
}

void Hash(benchmark::State &state)
{
    const char *extra = std::getenv("EXTRA_PERCENT");
    const auto values = draw(40 * (100 + (extra ? std::atoi(extra) : 0)));
    for (auto _ : state) {
        uint64_t hash = 1;
        for (uint32_t value : values)
            hash = (hash ^ value) * 0x100000001b3;
        benchmark::DoNotOptimize(hash);
    }
}

void Sort(benchmark::State &state)
{
    const auto values = draw(4000);
    for (auto _ : state) {
        auto copy = values;
        std::sort(copy.begin(), copy.end());
        benchmark::DoNotOptimize(copy.data());
    }
}

void Insert(benchmark::State &state)
{
    const auto values = draw(1000);
    for (auto _ : state) {
        std::map<uint32_t, uint32_t> counts;
        for (uint32_t value : values)
            counts[value]++;
        benchmark::DoNotOptimize(counts);
    }
}

void Print(benchmark::State &state)
{
    const auto values = draw(1000);
    for (auto _ : state) {
        std::string text;
        for (uint32_t value : values)
            text += std::to_string(value);
        benchmark::DoNotOptimize(text.data());
    }
}

void Logarithms(benchmark::State &state)
{
    const auto values = draw(4000);
    for (auto _ : state) {
        double sum = 0;
        for (uint32_t value : values)
            sum += std::log(value + 1.0);
        benchmark::DoNotOptimize(sum);
    }
}

void Copy(benchmark::State &state)
{
    const auto values = draw(100000);
    auto copy = values;
    for (auto _ : state) {
        std::copy(values.begin(), values.end(), copy.begin());
        benchmark::DoNotOptimize(copy.data());
        benchmark::ClobberMemory();
    }
}

// With the library's search for a number of iterations, the six take about half a second.
constexpr double SECONDS = 0.05;

} // namespace

BENCHMARK(Hash)->MinTime(SECONDS);
BENCHMARK(Sort)->MinTime(SECONDS);
BENCHMARK(Insert)->MinTime(SECONDS);
BENCHMARK(Print)->MinTime(SECONDS);
BENCHMARK(Logarithms)->MinTime(SECONDS);
BENCHMARK(Copy)->MinTime(SECONDS);
BENCHMARK_MAIN();
