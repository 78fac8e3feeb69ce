# A record of format 1. Every later release must read it, so never change it.
--- !Passed
Pass:            spillway-sink
Name:            Sunk
DebugLoc:        { File: tiles.cl, Line: 7, Column: 0 }
Function:        persistent
Args:
  - String:          'made 48 offsets again behind the loop'
...
--- !Missed
Pass:            spillway-schedule
Name:            Reverted
DebugLoc:        { File: tiles.cl, Line: 6, Column: 0 }
Function:        persistent
Args:
  - String:          'kept the old order'
...
--- !Analysis
Pass:            spillway
Name:            Peak
DebugLoc:        { File: tiles.cl, Line: 6, Column: 0 }
Function:        persistent
Args:
  - String:          'the peak is '
  - VGPRs:           '149'
  - String:          ' VGPRs'
...
--- !Analysis
Pass:            spillway
Name:            Budget
DebugLoc:        { File: tiles.cl, Line: 2, Column: 0 }
Function:        persistent
Args:
  - String:          'a group of 1024 lanes leaves '
  - VGPRs:           '128'
  - String:          ' VGPRs'
...
--- !Analysis
Pass:            spillway
Name:            Profile
DebugLoc:        { File: tiles.cl, Line: 2, Column: 0 }
Function:        persistent
Args:
  - Details:         ''
  - Stage:           'before'
  - Instructions:    '480'
  - VGPRs:           '3 6 50 99 146 149 149 148 147 120 60 0'
  - SGPRs:           '12 20 20 22 30 34 34 34 66 66 40 0'
  - Lines:           '2 2 7 7 4 6 6 6 7 7 7 0'
  - Loops:           '4-10:1 5-7:2'
  - Steps:           '8:64 7:72 6:80 5:96 4:128'
  - Limit:           '128'
...
--- !Analysis
Pass:            spillway
Name:            Profile
DebugLoc:        { File: tiles.cl, Line: 2, Column: 0 }
Function:        persistent
Args:
  - Details:         ''
  - Stage:           'after'
  - Instructions:    '530'
  - VGPRs:           '3 6 6 7 50 53 53 52 56 40 20 0'
  - SGPRs:           '12 20 20 22 30 34 34 34 68 68 40 0'
  - Lines:           '2 2 7 7 4 6 6 6 7 7 7 0'
  - Loops:           '4-10:1 5-7:2'
  - Steps:           '8:64 7:72 6:80 5:96 4:128'
  - Limit:           '128'
...
--- !Passed
Pass:            spillway
Name:            Improved
DebugLoc:        { File: tiles.cl, Line: 2, Column: 0 }
Function:        persistent
Args:
  - String:          'more waves, and no spills'
  - Details:         ''
  - StockWaves:      '4'
  - StockVGPRs:      '128'
  - StockSGPRs:      '70'
  - StockVGPRSpills: '22'
  - StockSGPRSpills: '0'
...
--- !Analysis
Pass:            spillway
Name:            Summary
DebugLoc:        { File: tiles.cl, Line: 2, Column: 0 }
Function:        persistent
Args:
  - Name:            'persistent'
  - String:          ' on '
  - Processor:       'gfx942'
  - String:          ': '
  - Waves:           '8'
  - String:          ' of '
  - MaxWaves:        '8'
  - String:          ' waves, '
  - VGPRs:           '56'
  - String:          ' VGPRs, '
  - AGPRs:           '0'
  - String:          ' AGPRs, '
  - SGPRs:           '72'
  - String:          ' SGPRs, '
  - VGPRSpills:      '0'
  - String:          ' VGPR spills, '
  - SGPRSpills:      '0'
  - String:          ' SGPR spills, '
  - ScratchBytes:    '0'
  - String:          ' bytes of scratch'
  - Details:         ''
  - Kernel:          '1'
  - Format:          '1'
...
