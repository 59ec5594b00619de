"""Short texts on unrelated subjects, one sentence an item."""

# ruff: noqa: E501

FERRY = [
    "The island's only ferry was taken out of service on Monday after inspectors found a crack in its hull.",
    "The crack runs below the waterline and will take about six weeks to repair.",
    "Until the repair is finished, the harbour authority has hired a smaller boat to carry passengers.",
    "That boat cannot take cars, however, so drivers will have to leave them on the mainland.",
    "Many islanders who drive to work have asked the authority for free parking at the mainland harbour.",
    "It has promised to answer them by the end of the week.",
]
BREAD = [
    "A sourdough loaf begins with a starter, which is a paste of flour and water full of wild yeast.",
    "Mix the starter with more flour, water and salt, and knead the dough until it is smooth.",
    "Then let the dough rise overnight in a cool kitchen.",
    "In the morning, shape it into a loaf and heat the oven.",
    "Bake the loaf for forty minutes, until the crust is dark brown.",
    "Finally, let the bread cool before you slice it.",
]
COMPILER = [
    "A compiler translates the source code of a program into instructions for a processor.",
    "It first parses the code into a syntax tree.",
    "The tree is then checked for type errors, such as a string passed to a function that expects a number.",
    "If there are no such errors, the compiler optimises the program and generates machine code.",
    "This machine code is written to an object file.",
    "A linker finally combines several object files into one executable program.",
]
MATCH = [
    "The home team scored twice in the first half of Saturday's football match.",
    "Both goals came from corners, which the visiting defenders failed to clear.",
    "The visitors changed their formation at half time and soon scored a goal of their own.",
    "But their striker was sent off ten minutes later, and they never threatened again.",
    "The win lifts the home team to second place in the league.",
    "Their coach said that the players had earned it.",
]
ILLNESS = [
    "Measles is caused by a virus that spreads when an infected person coughs.",
    "The first symptoms of the disease are a fever and a runny nose.",
    "A few days after these symptoms, a red rash appears on the patient's face.",
    "The rash then spreads over the body and fades within a week.",
    "Most patients recover fully, although some develop pneumonia.",
    "Two doses of a vaccine prevent nearly all infections.",
]
PASSAGES = [FERRY, BREAD, COMPILER, MATCH, ILLNESS]


def spliced(offset):
    return [PASSAGES[(offset + step) % 5][(offset + 2 * step) % 6] for step in range(5)]
