#include "analysis/dependences.h"

#include <string.h>

enum { MEMORY_PART_COUNT = 32, MOST_OPEN_WRITES = 16 };

typedef struct {
    uint32_t from, to;
} Pair;
typedef LIST(Pair) PairList;

// The graph is built from the last instruction up, so "next" means further down. Lists of nodes
// are chains through GraphBuilder.links, which 0 ends.
typedef struct {
    uint32_t region; // the rest is stale unless this is the current one
    uint32_t value;  // the one that later nodes expect here, or NO_ID
    uint32_t readers;
    uint32_t next_write;  // a node, or NO_ID
    uint32_t dead_writes; // between here and next_write
} Location;

// Writes off one base are told apart by their offsets. Up to a number of them stay open, ahead of
// Location.next_write, and `readers` reach as far as that one.
typedef struct {
    Location location;
    uint32_t open[MOST_OPEN_WRITES], open_count;
} MemoryPart;

struct GraphBuilder {
    Arena *arena;
    const Function *function;
    uint32_t *first_word; // by register; NO_ID if it cannot order anything and takes no room
    Location *words;
    MemoryPart memory[MEMORY_PART_COUNT];
    Instr *const *instrs; // of the region
    uint32_t region;
    PairList links; // node, next link
    PairList edges, defs, uses;
    LIST(Value) values;
    IdList last_reader;  // by value
    uint32_t *last_edge; // by node: 1 + the node from which it last got an edge
};

GraphBuilder *graph_builder_new(Arena *arena, const Function *function) {
    GraphBuilder *builder = NEW(arena, GraphBuilder, 1);
    builder->arena = arena;
    builder->function = function;
    builder->first_word = NEW(arena, uint32_t, function->regs.count);
    memset(builder->first_word, 0xff, function->regs.count * sizeof(uint32_t));
    uint32_t words = 0, longest = 0;
    foreach_block (block, function) {
        longest = MAX(longest, block->instrs.count);
        foreach_instr (instr, block) {
            foreach_operand (operand, instr) {
                const Reg *reg = reg_of(function, operand);
                bool moves = is_def(operand) && !(instr->flags & INSTR_WALL);
                if (builder->first_word[operand->reg] == NO_ID &&
                    (moves || reg->file != FILE_NONE)) {
                    builder->first_word[operand->reg] = words;
                    words += (uint32_t)reg_width(reg);
                }
            }
        }
    }
    builder->words = NEW(arena, Location, words);
    builder->last_edge = NEW(arena, uint32_t, longest);
    return builder;
}

static void add_dependence(GraphBuilder *builder, uint32_t from, uint32_t to) {
    if (to == NO_ID || to == from || builder->last_edge[to] == from + 1)
        return;
    builder->last_edge[to] = from + 1;
    PUSH(builder->arena, builder->edges, (Pair){from, to});
}

static void add_dependences(GraphBuilder *builder, uint32_t from, uint32_t chain) {
    for (; chain; chain = builder->links.items[chain].to)
        add_dependence(builder, from, builder->links.items[chain].from);
}

static void link_node(GraphBuilder *builder, uint32_t *chain, uint32_t node) {
    PUSH(builder->arena, builder->links, (Pair){node, *chain});
    *chain = builder->links.count - 1;
}

// Returns whether this is the region's first look at the location.
static bool refresh(const GraphBuilder *builder, Location *location) {
    if (location->region == builder->region)
        return false;
    *location = (Location){.region = builder->region, .value = NO_ID, .next_write = NO_ID};
    return true;
}

static void order_read(GraphBuilder *builder, Location *location, uint32_t node) {
    add_dependence(builder, node, location->next_write);
    add_dependences(builder, node, location->dead_writes);
    link_node(builder, &location->readers, node);
}

// Nearly every scalar instruction writes scc and few read it. So writes that nobody reads are free
// among themselves, and only have to stay out of the live ranges around them.
static void order_write(GraphBuilder *builder, Location *location, uint32_t node, bool dead) {
    add_dependence(builder, node, location->next_write);
    if (dead) {
        link_node(builder, &location->dead_writes, node);
        return;
    }
    add_dependences(builder, node, location->readers);
    location->readers = location->dead_writes = 0;
    location->next_write = node;
}

static void order_access(GraphBuilder *builder, MemoryPart *part, uint32_t node, bool writes) {
    Location *location = &part->location;
    if (refresh(builder, location))
        part->open_count = 0;
    Address address = builder->instrs[node]->address;
    bool closes = writes && (!address.base || part->open_count == MOST_OPEN_WRITES);
    for (uint32_t i = 0; i < part->open_count; i++) {
        if (closes || !are_disjoint(address, builder->instrs[part->open[i]]->address))
            add_dependence(builder, node, part->open[i]);
    }
    if (!writes) {
        order_read(builder, location, node);
    } else if (closes) {
        order_write(builder, location, node, false);
        part->open_count = 0;
    } else {
        add_dependence(builder, node, location->next_write);
        for (uint32_t link = location->readers; link; link = builder->links.items[link].to) {
            uint32_t reader = builder->links.items[link].from;
            if (!are_disjoint(address, builder->instrs[reader]->address))
                add_dependence(builder, node, reader);
        }
        part->open[part->open_count++] = node;
    }
}

static uint32_t new_value(GraphBuilder *builder, const Reg *reg, bool live_out) {
    RegFile file = reg->flags & REG_RESERVED ? FILE_NONE : reg->file;
    PUSH(builder->arena, builder->values, (Value){NO_ID, file, is_half(reg) ? 1 : 2, live_out});
    PUSH(builder->arena, builder->last_reader, NO_ID);
    return builder->values.count - 1;
}

static Location *word_location(GraphBuilder *builder, const LiveWalk *walk, uint32_t reg, int bit) {
    Location *location = &builder->words[builder->first_word[reg] + (uint32_t)bit / 2];
    if (refresh(builder, location) && walk->lanes[reg] >> bit & 3)
        location->value = new_value(builder, &builder->function->regs.items[reg], true);
    return location;
}

static void read_word(GraphBuilder *builder, Location *location, const Reg *reg, uint32_t node) {
    if (location->value == NO_ID)
        location->value = new_value(builder, reg, false);
    if (builder->last_reader.items[location->value] == node)
        return;
    builder->last_reader.items[location->value] = node;
    PUSH(builder->arena, builder->uses, (Pair){node, location->value});
    order_read(builder, location, node);
}

static void write_word(GraphBuilder *builder, Location *location, const Reg *reg, uint32_t node) {
    bool unread = location->value == NO_ID;
    if (unread && location->next_write == node)
        return; // another operand of this node wrote it
    uint32_t value = unread ? new_value(builder, reg, false) : location->value;
    builder->values.items[value].def = node;
    PUSH(builder->arena, builder->defs, (Pair){node, value});
    location->value = NO_ID;
    order_write(builder, location, node, unread && !(reg->flags & REG_RESERVED));
}

static void add_node(GraphBuilder *builder, LiveWalk *walk, const Instr *instr, uint32_t node) {
    const Function *function = builder->function;
    foreach_def (def, instr) {
        foreach_word (bit, def->effective)
            write_word(builder, word_location(builder, walk, def->reg, (int)bit),
                       reg_of(function, def), node);
    }
    foreach_operand (operand, instr) {
        if (builder->first_word[operand->reg] == NO_ID)
            continue;
        Lanes read = operand->effective;
        if (is_def(operand)) {
            // Writing half a word carries the other half along, as if it were read.
            bool reserved = reg_of(function, operand)->flags & REG_RESERVED;
            Lanes kept = (reserved ? reg_of(function, operand)->lanes : walk->lanes[operand->reg]);
            read = word_bits(operand->effective) & word_bits(kept & ~operand->effective);
        }
        foreach_word (bit, read)
            read_word(builder, word_location(builder, walk, operand->reg, (int)bit),
                      reg_of(function, operand), node);
    }
    for (MemoryParts rest = instr->reads | instr->writes; rest; rest &= rest - 1) {
        int part = __builtin_ctz(rest);
        order_access(builder, &builder->memory[part], node, instr->writes >> part & 1);
    }
    live_walk_step(walk, instr);
}

// Groups pairs by their first member, or by their second if `reversed`.
static Adjacency group_pairs(Arena *arena, PairList pairs, uint32_t count, bool reversed) {
    Adjacency result = {NEW(arena, uint32_t, count + 1), NEW(arena, uint32_t, pairs.count)};
    foreach_item (pair, pairs)
        result.starts[reversed ? pair->to : pair->from]++;
    for (uint32_t i = 0; i < count; i++)
        result.starts[i + 1] += result.starts[i];
    foreach_item (pair, pairs) {
        uint32_t at = --result.starts[reversed ? pair->to : pair->from];
        result.items[at] = reversed ? pair->from : pair->to;
    }
    return result;
}

static Pressure in_halves(const LiveWalk *walk) {
    Pressure halves = walk->pressure;
    foreach_file (file)
        halves.regs[file] *= 2;
    halves.regs[FILE_VGPR] -= walk->halves % 2;
    return halves;
}

Pressure in_words(Pressure halves) {
    foreach_file (file)
        halves.regs[file] = (halves.regs[file] + 1) / 2;
    return halves;
}

Pressure pressure_at_ends(const Graph *graph) {
    return in_words(pressure_max(graph->live_in, graph->live_out));
}

RegionEnd region_end(const LiveWalk *walk) {
    return (RegionEnd){in_halves(walk), alignment_waste(walk)};
}

void set_graph_ends(Graph *graph, RegionEnd in, RegionEnd out) {
    // What alignment wastes at both ends is there in any order.
    int waste = 2 * MIN(in.waste, out.waste);
    graph->live_in = in.live;
    graph->live_out = out.live;
    graph->live_in.regs[FILE_VGPR] += waste;
    graph->live_out.regs[FILE_VGPR] += waste;
}

Graph *build_graph(Arena *arena, GraphBuilder *builder, LiveWalk *walk, Instr **instrs,
                   uint32_t count) {
    builder->region++;
    builder->instrs = instrs;
    builder->links.count = builder->edges.count = builder->defs.count = builder->uses.count = 0;
    builder->values.count = builder->last_reader.count = 0;
    PUSH(builder->arena, builder->links, (Pair){0});
    memset(builder->last_edge, 0, count * sizeof(uint32_t));

    Graph *graph = NEW(arena, Graph, 1);
    RegionEnd end = region_end(walk);
    for (uint32_t node = count; node--;)
        add_node(builder, walk, instrs[node], node);
    set_graph_ends(graph, region_end(walk), end);
    graph->count = count;
    graph->value_count = builder->values.count;
    graph->instrs = DUPLICATE(arena, Instr *, instrs, count);
    graph->values = DUPLICATE(arena, Value, builder->values.items, graph->value_count);
    graph->after = group_pairs(arena, builder->edges, count, false);
    graph->before = group_pairs(arena, builder->edges, count, true);
    graph->defs = group_pairs(arena, builder->defs, count, false);
    graph->uses = group_pairs(arena, builder->uses, count, false);
    graph->readers = group_pairs(arena, builder->uses, graph->value_count, true);
    return graph;
}

bool clobbers_early(const Instr *instr) {
    bool early = false;
    foreach_operand (operand, instr) {
        if (operand->flags & OPERAND_TIED)
            return false;
        early |= operand->flags & OPERAND_EARLY_CLOBBER;
    }
    return early;
}

Pressure order_pressure(Arena *scratch, const Graph *graph, const uint32_t *order,
                        Pressure *profile) {
    ArenaMark mark = arena_mark(scratch);
    bool *read_later = NEW(scratch, bool, graph->value_count);
    int live[FILE_COUNT + 1] = {0};
    foreach_file (file)
        live[file] = graph->live_out.regs[file];
    Pressure peak = graph->live_in;
    for (uint32_t at = graph->count; at--;) {
        uint32_t node = order[at];
        int defined[FILE_COUNT + 1] = {0}, ended[FILE_COUNT + 1] = {0};
        foreach_adjacent (id, graph->defs, node) {
            const Value *value = &graph->values[*id];
            defined[value->file] += value->size;
            live[value->file] -= value->live_out || read_later[*id] ? value->size : 0;
        }
        foreach_adjacent (id, graph->uses, node) {
            const Value *value = &graph->values[*id];
            ended[value->file] += value->live_out || read_later[*id] ? 0 : value->size;
            read_later[*id] = true;
        }
        bool early = clobbers_early(graph->instrs[node]);
        Pressure here;
        foreach_file (file) {
            here.regs[file] = live[file] + defined[file] + (early ? ended[file] : 0);
            live[file] += ended[file];
        }
        peak = pressure_max(peak, here);
        if (profile)
            profile[at] = here;
    }
    arena_release(scratch, mark);
    return peak;
}
