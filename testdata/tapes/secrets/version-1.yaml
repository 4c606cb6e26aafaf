stochgate_tape: 1
depends: []
responses:
- command: 'sh answer.sh [redacted] 415-555-0132'
  case: '415-555-0132'
  case_sha256: '8dacbe93c3e0f943e2864b449cfcbd462716b9a0d8771dea4df5f2d5e45bf4d9'
  seed: 1963893929
  output: |
    {"score":1,"text":"ask [redacted][redacted:gfnmdgpf]"}
- command: 'sh answer.sh [redacted] 415-555-0132'
  case: '71d4f55f72fa'
  case_sha256: 'de0f0b83c976b363ce41c7e6c38bc64eaed02fd23ab3a6a5104d923e617a87fe'
  seed: 563480912
  output: |
    {"score":1,"text":"ask [redacted][redacted:gfnmdgpf]"}
- command: 'sh answer.sh [redacted] 415-555-0132'
  case: 'd4515568e611'
  case_sha256: '32b20a541f347653b6d223df4c2a6e02bd396695a53662d1bfc7726c788e2146'
  seed: 879632279
  output: |
    {"score":1,"text":"ask [redacted][redacted:gfnmdgpf]"}
- command: 'sh answer.sh [redacted] 415-555-0132'
  case: 'ea30b77e4a16'
  case_sha256: 'ea30b77e4a162da6998fe9f533cd2ad4608efa9975ce641b77cab4e279a60551'
  seed: 1894228371
  output: |
    {"score":1,"text":"ask [redacted][redacted:gfnmdgpf]"}
