"""Writes a record: record.py OUT FUNCTION[,Key=value...]...

Each function gets a summary. `File` sets its source, and `Sinks` adds that many remarks of sink.
"""

import sys
from pathlib import Path

USUAL = dict(Processor="gfx90a", Waves=8, MaxWaves=8, VGPRs=40, AGPRs=0, SGPRs=20, VGPRSpills=0,
             SGPRSpills=0, ScratchBytes=0, Details="", Kernel=1, Format=1)


def remark(pass_name, name, function, file, arguments):
    place = f"DebugLoc: {{ File: '{file}', Line: 1, Column: 0 }}\n" if file else ""
    rows = "".join(f"  - {key}: '{value}'\n" for key, value in arguments.items())
    return (f"--- !Analysis\nPass: {pass_name}\nName: {name}\n{place}Function: {function}\n"
            f"Args:\n{rows}...\n")


remarks = []
for word in sys.argv[2:]:
    function, *settings = word.split(",")
    values = USUAL | dict(setting.split("=") for setting in settings)
    file = values.pop("File", None)
    for index in range(int(values.pop("Sinks", 0))):
        remarks.append(remark("spillway-sink", "Sunk", function, file,
                              dict(String=f"value {index}")))
    remarks.append(remark("spillway", "Summary", function, file, values))
out = Path(sys.argv[1])
out.parent.mkdir(parents=True, exist_ok=True)
out.write_text("".join(remarks))
