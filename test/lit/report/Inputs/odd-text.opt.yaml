--- !Analysis
Pass:            spillway
Name:            Peak
DebugLoc:        { File: 'it''s <b>.cl', Line: 2, Column: 1 }
Function:        '</script><img src=x onerror=alert(1)>'
Args:
  - String:          'the loop''s "peak" '
  - Name:            "gr\xF6\u00DFe \"\\ \e[31m\u202E\n"
  - String:          '"quoted"'
  - Details:         ''
  - Secret:          hidden
...
--- !Analysis
Pass:            spillway
Name:            Summary
DebugLoc:        { File: 'it''s <b>.cl', Line: 1, Column: 0 }
Function:        '</script><img src=x onerror=alert(1)>'
Args:
  - String:          '<!-- '
  - Processor:       gfx90a
  - Details:         ''
  - Waves:           '8'
  - MaxWaves:        '8'
  - VGPRs:           '9'
  - AGPRs:           '0'
  - SGPRs:           '9'
  - VGPRSpills:      '0'
  - SGPRSpills:      '0'
  - ScratchBytes:    '0'
  - Kernel:          '1'
  - Format:          '1'
...
