stochgate_tape: 2
note: 'format version 2'
depends: []
responses:
- command: 'sh suite.sh'
  seed: 537495406
  output: |
    {"stochgate_form":{"format":"go","identity":"benchmark","slice_by":["goos"],"metrics":[{"name":"ns/op","unit":"ns","better":"lower"},{"name":"allocs/op","better":"lower","exact":"always"},{"name":"success","role":"success","better":"higher"}],"labels":["benchmark","pkg","cpu","goos"]},"benchmark":"Sort-2","goos":"linux","ns/op":1015,"allocs/op":3,"success":true}
    {"ns/op":2006,"benchmark":"Hash-2","goos":"linux","success":true}
- command: 'sh suite.sh'
  seed: 2117091094
  output: |
    {"stochgate_form":{"format":"go","identity":"benchmark","slice_by":["goos"],"metrics":[{"name":"ns/op","unit":"ns","better":"lower"},{"name":"allocs/op","better":"lower","exact":"always"},{"name":"success","role":"success","better":"higher"}],"labels":["benchmark","pkg","cpu","goos"]},"benchmark":"Sort-2","goos":"linux","ns/op":1003,"allocs/op":3,"success":true}
    {"ns/op":2023,"benchmark":"Hash-2","goos":"linux","success":true}
