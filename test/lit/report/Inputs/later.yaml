--- !Analysis
Pass: spillway
Name: Verdict
Function: _Z5laterv
Args:
  - String: 'its spills cost '
  - Share: '40%'
...
--- !Analysis
Pass: spillway
Name: Advice
Function: _Z5laterv
Args:
  - String: 'inline '
  - Callee: '_Z6helperIfEvT_'
  - String: ' at '
  - Place: 'tiles.cl:6'
  - Details: ''
  - Unheard: '1'
...
--- !Analysis
Pass: spillway
Name: Budget
Function: _Z5laterv
Args:
  - String: '128 VGPRs'
...
--- !Analysis
Pass: spillway
Name: SpillTraffic
Function: _Z5laterv
Args:
  - String: 'all in one loop'
...
--- !Missed
Pass: spillway
Name: Cause
Function: _Z5laterv
Args:
  - String: 'a call'
...
--- !Analysis
Pass: spillway
Name: Summary
Function: _Z5laterv
Args:
  - Name: '_Z5laterv'
  - Details: ''
  - Processor: 'gfx942'
  - Waves: '4'
  - MaxWaves: '8'
  - VGPRs: '128'
  - AGPRs: '0'
  - SGPRs: '20'
  - VGPRSpills: '5'
  - SGPRSpills: '0'
  - ScratchBytes: '24'
  - Kernel: '1'
  - Format: '1'
  - Unheard: 'x'
...
--- !Passed
Pass: spillway
Name: Chosen
Function: _Z5laterv
Args:
  - Details: ''
  - TrialVGPRs: '128'
...
