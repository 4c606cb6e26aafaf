# The same samples in every input format, for src/formats/every_format.bats.
#
# $slices maps each slice's name to its cost: at 1 a benchmark takes about 100 units of time and an
# evaluation passes 60% of its cases; at 1.7 it is 70% slower and passes 18%. $jitter differs between
# sides, since criterion takes equal samples for a benchmark that did not run.

def slices: $slices | to_entries[] | {name: .key, cost: .value};
def times: .cost as $cost | [range(12) | (100 + . * 5 % 12 / 6) * $cost];
def rates: times | map(1e6 / .);
def passes: .cost as $cost | [range(60) | . < 72 - 36 * $cost];
def samples: slices | .name as $name | times[] | {name: $name, time: .};
def cases: passes | to_entries[] | {id: .key, pass: .value, score: (if .value then 1 else 0 end)};

def lines(each): [each | if type == "string" then . else tojson end] | join("\n");
def one(each): {file: lines(each)};
# A file for each item of the arrays that stand for values.
def runs(all): [range(12) as $run
  | {"\($run).json": lines(all | (.. | objects | select(has("value")).value) |= .[$run])}] | add;
def by_index: with_entries(.key |= tostring);

def go(values; $unit): one(slices | "Benchmark\(.name) 1000 \(values[]) \($unit)");
def google(values; $key): one({context: {}, benchmarks: [slices | .name as $name | values[]
  | {name: $name, run_name: $name, run_type: "iteration", iterations: 1000, real_time: 100,
     cpu_time: 100, time_unit: "ns"} + {($key): .}]});
def jmh(values; $mode; $unit): one([slices | {benchmark: .name, mode: $mode, threads: 1, forks: 12,
  primaryMetric: {scoreUnit: $unit, rawData: values | map([.])}}]);
def k6($metric; points): one(points | {metric: $metric, type: "Point",
  data: {value, tags: {expected_response: "true", method: "GET", name}}});
def jmeter(rows): one("timeStamp,elapsed,label,responseCode,success", (rows | "1700000000000,\(.)"));
def promptfoo($key; part): one({results: {version: 3, results: [slices | .name as $name | cases
  | {testIdx: .id, prompt: {label: "ask"}, provider: {id: "echo"}, vars: {number: .id},
     success: .pass, score} + {($key): ($name | part)}]}});
def inspect($key): [slices | {"\(.name).json": lines({version: 2, status: "success",
  eval: ({task: "addition", model: "mock"} + {($key): .name}),
  samples: [cases | {id, epoch: 1, scores: {match: {value: (if .pass then "C" else "I" end)}}}]})}]
  | add;
def junit: [range(60) as $run | {"\($run).xml": lines("<testsuite timestamp='\($run)'>",
  (slices | "<testcase name='\(.name)'>\(if passes[$run] then "" else "<failure/>" end)</testcase>"),
  "</testsuite>")}] | add;
# A file whose name ends in .npy is written with its octal escapes undone.
def npy: def byte: "\\0\(. / 64 | floor)\(. / 8 % 8)\(. % 8)";
  "{'descr': '|u1', 'fortran_order': False, 'shape': (\(length),)}" as $header
  | "\(147 | byte)NUMPY\([1, 0, ($header | length), 0] | map(byte) | add)\($header)\(map(round | byte) | add)";

"--slice-by name --overall false --better lower" as $plain |

# A row is a format, the options that it needs, and its files by name. A format has a row for each
# direction that its tool gives a number, and for each thing that tells its rows apart. The files of
# a `baseline` are recorded.
["baseline", "", go(times; "ns/op")],
["hyperfine", "", one({results: [slices | {command: .name, mean: 1, times: times, exit_codes: times | map(0)}]})],
["google-benchmark", "", google(times; "cpu_time")],
["google-benchmark", "", google(rates; "items_per_second")],
["pytest-benchmark", "", one({machine_info: {}, commit_info: {},
  benchmarks: [slices | {name, fullname: .name, stats: {mean: 1, rounds: 12, data: times}}]})],
["pyperf", "", one({version: "1.0", metadata: {unit: "second"},
  benchmarks: [slices | {metadata: {name}, runs: times | map({values: [.]})}]})],
["jmh", "", jmh(times; "avgt"; "us/op")],
["jmh", "", jmh(rates; "thrpt"; "ops/s")],
["criterion", "", ([slices | {
  "\(.name)/new/benchmark.json": lines({group_id: .name, full_id: .name}),
  "\(.name)/new/sample.json":
    lines({sampling_mode: "Flat", iters: times | map(1), times: times | map(. + $jitter)})}] | add)],
["k6", "", k6("http_req_duration"; samples | {name, value: .time})],
["k6", "", k6("http_req_failed"; slices | .name as $name | cases | {name: $name, value: (1 - .score)})],
["jmeter", "", jmeter(samples | "\(.time | round),\(.name),200,true")],
["jmeter", "", jmeter(slices | .name as $name | cases | "100,\($name),200,\(.pass)")],
["lm-eval", "", ([slices | {"samples_\(.name)_2025-01-01T00-00-00.000000.jsonl": lines(cases
  | {doc_id: .id, doc: {}, filtered_resps: ["?"], filter: "none", metrics: ["acc"],
     doc_hash: "hash\(.id)", acc: .score})}] | add)],
["promptfoo", "", promptfoo("provider"; {id: .})],
["promptfoo", "", promptfoo("prompt"; {label: .})],
["inspect", "", inspect("task")],
["inspect", "", inspect("model")],
["go", "", go(times; "ns/op")],
["go", "", go(rates; "MB/s")],
["junit", "", junit],
["npy", "--slice-by file --overall false --better lower", ([slices | {"\(.name).npy": (times | npy)}] | add)],
["go", "", one(go(times; "ns/op").file | split("\n")[]
  | {Time: "2025-01-01T00:00:00Z", Action: "output", Package: "text", Output: (., "\n")})],
["benchmarkdotnet", "", one({HostEnvironmentInfo: {BenchmarkDotNetVersion: "0.14.0"},
  Benchmarks: [slices | {FullName: .name, Statistics: {OriginalValues: times}}]})],
["benchmarkdotnet", "", one({HostEnvironmentInfo: {BenchmarkDotNetVersion: "0.14.0"},
  Benchmarks: [slices | {FullName: "Sort", DisplayInfo: "Sort: \(.name)", Statistics: {OriginalValues: times}}]})],
["vitest", "", one({files: [slices | {filepath: "/project/\(.name)", groups: [{fullName: .name,
  benchmarks: [{name: "sort", sampleCount: 12, mean: (times | add / 12), sd: 1}]}]}]})],
["libtest", "", one(samples | "test \(.name) ... bench: \(.time) ns/iter (+/- 1)")],
["bencher", "", runs([slices | {(.name): {latency: {value: times}}}] | add)],
["bencher", "", runs([slices | {(.name): {throughput: {value: rates}}}] | add)],
["github-action-benchmark", "--better lower", runs([slices | {name, unit: "ms", value: times}])],
["run", $plain, one([samples] | to_entries[] | .value + {seed: .key, ok: true, stochgate_run: {version: 1}})],
["jsonl", $plain, one(samples)],
["json", $plain, one([samples])],
["pandas", $plain, one([samples] | {name: map(.name) | by_index, time: map(.time) | by_index})],
["pandas-index", $plain, one([samples] | by_index)],
["numbers", "--slice-by file --overall false --better lower", ([slices | {(.name): lines(times[])}] | add)],
["tsv", $plain, one("name\ttime", (samples | "\(.name)\t\(.time)"))],
["csv", $plain, one("name,time", (samples | "\(.name),\(.time)"))]
