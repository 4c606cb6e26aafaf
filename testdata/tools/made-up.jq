# Files in the shape of tools that scripts/tool-fixtures does not run. With $work at 3, a benchmark
# takes three times as long as with 1, and an evaluation passes a third as many cases.

# 98, 99, 100, 101, 102, 98, ...
def around_100: 98 + . % 5;
def passes($work): . < 18 / $work;

def jmh_entry($name; $mode; $unit; $scale): {
  benchmark: "demo.Codec.\($name)", mode: $mode, threads: 1, forks: 5, params: {size: "64"},
  primaryMetric: {scoreError: "NaN", scoreUnit: $unit,
    rawData: [range(5) | around_100 * $scale | [. - 1, ., . + 1]]},
  secondaryMetrics: {"\u00b7gc.alloc.rate.norm": {scoreUnit: "B/op",
    rawData: [range(5) | around_100 | [., ., .]]}}};
def jmh($work): [jmh_entry("encode"; "avgt"; "us/op"; $work),
  jmh_entry("decode"; "thrpt"; "ops/ms"; 3 / $work)];

def pyperf($work): {version: "1.0", metadata: {name: "startup", unit: "second"},
  benchmarks: [{runs: [{warmups: [[1, 9]]},
    (range(5) | around_100 * $work | {warmups: [[1, 9]], values: [. - 1, ., . + 1 | . / 1000]})]}]};

def criterion($work): [range(1; 11)]
  | {sampling_mode: "Linear", iters: map(. * 2), times: map(. * 2 * around_100 * $work)};
def criterion_description: {group_id: "sort", function_id: null, value_str: "100",
  full_id: "sort/100", directory_name: "sort/100"};

# Only /search depends on $work.
def requests($work): range(10) | around_100
  | {path: "/home", time: .}, {path: "/search", time: (. * $work)};

def k6_points($work): requests($work) | .path as $path
  | ["http_req_duration", .time], ["http_req_waiting", .time - 1], ["http_req_failed", 0]
  | {metric: .[0], type: "Point", data: {value: .[1], tags: {expected_response: "true",
      method: "GET", name: "https://shop.example\($path)", region: "eu"}}};
def k6_json($work):
  {type: "Metric", data: {name: "http_req_duration", type: "trend", contains: "time"},
    metric: "http_req_duration"},
  k6_points($work);
def k6_csv($work): "metric_name,timestamp,metric_value,expected_response,method,name,extra_tags",
  (k6_points($work) | "\(.metric),1700000000,\(.data.value),true,GET,\(.data.tags.name),region=eu");

def jmeter($work):
  "timeStamp,elapsed,label,responseCode,responseMessage,threadName,dataType,success,Latency",
  (requests($work) | "1700000000000,\(.time),\(.path),200,\"OK, cached\",Users 1-1,text,true,7");

def lm_eval($work): range(20) | {doc_id: ., doc: {question: "\(.) + 1?", level: (. % 2)},
  filtered_resps: ["?"], filter: "none", metrics: ["exact_match"], doc_hash: "hash\(.)",
  exact_match: (if passes($work) then 1 else 0 end)};

def promptfoo($work): {results: {version: 3, results: [range(20) | passes($work) as $pass | {
  promptIdx: 0, testIdx: ., prompt: {label: "Add one to {{number}}"}, provider: {id: "echo"},
  vars: {number: ., parity: (. % 2)}, response: {output: "?"}, latencyMs: around_100,
  success: $pass, score: (if $pass then 1 else 0 end), failureReason: (if $pass then 0 else 1 end)}]}};

def inspect($work): {version: 2, status: "success", eval: {task: "addition", model: "mock"},
  samples: [range(1; 3) as $epoch | range(20) | {id: ., epoch: $epoch, metadata: {level: (. % 2)},
    scores: {match: {value: (if passes($work) then "C" else "I" end)}}}]};

def benchmarkdotnet($work): {Title: "Sorting", HostEnvironmentInfo: {BenchmarkDotNetVersion: "0.14.0"},
  Benchmarks: [[range(8) | (100 + .) * $work] as $values
    | {DisplayInfo: "Sorting.Heap: Job-QWERTY(LaunchCount=2) [Size=10]", Namespace: "Text", Type: "Sorting",
       Method: "Heap", MethodTitle: "Heap", Parameters: "Size=10", FullName: "Text.Sorting.Heap(Size: 10)",
       Statistics: {OriginalValues: $values, N: 8, Mean: (103.5 * $work), StandardDeviation: ((6 | sqrt) * $work)},
       Memory: {BytesAllocatedPerOperation: (64 * $work)},
       Measurements: [range(8) as $i | ("Actual", "Result") | {IterationMode: "Workload", IterationStage: .,
         LaunchIndex: (1 + ($i / 4 | floor)), Operations: 16,
         Nanoseconds: (16 * $values[$i] + if . == "Actual" then 40 else 0 end)}]}]};

def bencher($work): {sort: {latency: {value: (100 * $work), lower_value: 90, upper_value: 400}},
  parse: {latency: {value: 50}, throughput: {value: (600 / $work)}}};

def action_benchmark($work): [{name: "start-up", unit: "ms", value: (20 * $work), range: "3"},
  {name: "bundle", unit: "kB", value: 512}];
