"""The blocks and loops of a function in llc's assembly, which names its loops in comments."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Loop = str  # the label of its header
FUNCTION: Loop = ""  # stands for the code outside all loops
CALLEE_TRIPS = 2


@dataclass
class Block:
    label: str
    ir_name: str = ""
    code: list[str] = field(default_factory=list)
    loop: Loop = FUNCTION  # the innermost
    parent: Loop = FUNCTION  # for a header: the loop around its own
    depth: int = 0
    successors: list[str] = field(default_factory=list)


def read_loop_comment(block: Block, line: str) -> None:
    if found := re.search(r"in Loop: Header=BB\d+_(\d+) Depth=(\d+)", line):
        block.loop, block.depth = found[1], int(found[2])
    elif found := re.search(r"Loop Header: Depth=(\d+)", line):
        block.loop, block.depth = block.label, int(found[1])
    elif found := re.search(r"Parent Loop BB\d+_(\d+)", line):
        block.parent = found[1]


def read_blocks(functions: Mapping[str, str], callers: tuple[str, ...]) -> list[Block]:
    """The blocks of the last caller, with the code of each known callee behind its call."""
    blocks, callee = [Block("entry")], ""
    for line in functions[callers[-1]].splitlines():
        if label := re.match(r"(?:\.LBB\d+_|; %bb\.)(\d+):(?:\s+; %(\S+))?", line):
            blocks.append(Block(label[1], label[2] or ""))
        block = blocks[-1]
        if re.match(r"\t[a-z]", line):
            block.code.append(line.split(";")[0].strip())
            if "@rel32@lo" in line:
                callee = re.findall(r'([\w.$]*)"?@rel32@lo', line)[0]
            if "s_swappc" in line and callee in functions and callee not in callers:
                block.code += Body(functions, *callers, callee).trace(lambda _: CALLEE_TRIPS)
        elif not block.code:
            read_loop_comment(block, line)
    return blocks


class Body:
    def __init__(self, functions: Mapping[str, str], *callers: str) -> None:
        blocks = read_blocks(functions, callers)
        self.blocks = {block.label: block for block in blocks}
        for index, block in enumerate(blocks):
            targets = re.findall(r"(?:branch\w* |\()\.LBB\d+_(\d+)", "\n".join(block.code))
            block.successors = [label for label in targets if label in self.blocks]
            if not (block.code and re.match(r"s_branch|s_endpgm|s_setpc", block.code[-1])):
                block.successors += [behind.label for behind in blocks[index + 1:index + 2]]
        self.order = self.reverse_postorder(blocks[0])
        headers = [block for block in self.order if block.loop == block.label]
        self.loops = [block.label for block in sorted(headers, key=lambda block: block.depth)]
        # A loop's members are its own blocks, and the headers of the loops directly in it.
        self.members: dict[Loop, list[Block]] = {loop: [] for loop in [FUNCTION, *self.loops]}
        for block in self.order:
            self.members[block.loop].append(block)
            if block.loop == block.label:
                self.members[block.parent].append(block)

    def reverse_postorder(self, entry: Block) -> list[Block]:
        order, seen, stack = [], {entry.label}, [(entry, iter(entry.successors))]
        while stack:
            if label := next((label for label in stack[-1][1] if label not in seen), None):
                seen.add(label)
                stack.append((self.blocks[label], iter(self.blocks[label].successors)))
            else:
                order.append(stack.pop()[0])
        return order[::-1]

    def own_code(self, loop: Loop) -> list[str]:
        """Without that of its inner loops."""
        return [line for block in self.members[loop] if block.loop == loop for line in block.code]

    def labels_in(self, loop: Loop) -> set[str]:
        return {label for block in self.members[loop] for label in
                ([block.label] if block.loop == loop else self.labels_in(block.label))}

    def trace(self, trips: Callable[[Loop], int], loop: Loop = FUNCTION) -> list[str]:
        """Takes both sides of every branch."""
        return [line for block in self.members[loop] for line in
                (block.code if block.loop == loop else
                 self.trace(trips, block.label) * trips(block.label))]

    def labels_on_every_trip(self, loop: Loop) -> set[str]:
        inside = always = self.labels_in(loop)
        dominators = {loop: {loop}}
        for block in self.order:
            if block.label not in dominators or block.label not in inside:
                continue
            above = dominators[block.label]
            for label in block.successors:
                if label == loop:
                    always = always & above
                else:
                    dominators[label] = dominators.get(label, above) & above | {label}
        return always

    def drop_match_paths(self) -> None:
        """A password cracker's outer loop reports a match with an atomic, and hardly has one."""
        for loop in self.loops:
            if self.blocks[loop].depth == 1 and any(
                    "atomic" in line for label in self.labels_in(loop)
                    for line in self.blocks[label].code):
                always = self.labels_on_every_trip(loop)
                self.members[loop] = [block for block in self.members[loop]
                                      if block.label in always]
        kept = self.labels_in(FUNCTION)
        self.loops = [loop for loop in self.loops if loop in kept]
