// The instructions that make a value again at one place.
#ifndef SPILLWAY_PASSES_SINK_RECIPE_H
#define SPILLWAY_PASSES_SINK_RECIPE_H

#include "passes/sink/round.h"

enum { LONGEST_RECIPE = 16, MOST_KEPT_SOURCES = 16 };

// A source that the recipe reads instead of making it, and that is not live at the site yet.
typedef struct {
    Lanes lanes;
    uint32_t reg;
    uint32_t from; // where it ends now
} KeptSource;

// The steps run in their original order. They write the value's own register, which changes nothing
// for any other reader of it, and fresh ones for the rest.
typedef struct {
    uint32_t reg, site;
    uint32_t steps[LONGEST_RECIPE], step_count; // positions
    KeptSource kept[MOST_KEPT_SOURCES];
    uint32_t kept_count;
    double cost;  // of the steps, once
    double price; // registers that the kept sources hold, each shared among all that need it
} Recipe;

// Why the instruction can never be repeated, if so.
Refusal refusal_to_repeat(const Round *round, uint32_t at);
Refusal find_recipe(Round *round, const Access *def, uint32_t site, Recipe *recipe);
// Whether a use of the step at `at` reads a value that the recipe does not make.
bool is_read_from_outside(Round *round, const Recipe *recipe, const Operand *use, uint32_t at);
// Inserts the clones for recipes that have the same register and site, each step once.
void cook_recipes(Round *round, const Recipe *recipes, uint32_t count);

#endif
