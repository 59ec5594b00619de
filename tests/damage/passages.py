"""Clean text to damage."""

SENTENCES = [
    "The town council met on Tuesday to decide what should happen to the old railway bridge.",
    "Many people want to keep it, because it is the only way to reach the school on foot.",
    "Dr. Hale, who has studied the structure for years, said that repairs would cost too much.",
    'She called the plan "a good idea at a bad time" and asked for more information.',
    "A new bridge could be ready in two years, but the company hasn't found the money yet.",
    "Until then, children will take a bus that runs every hour from the market.",
]
PASSAGE = " ".join(SENTENCES)
DONORS = [
    "Bread rises because yeast turns sugar into gas. A warm kitchen speeds the process, while "
    "a cold one gives the dough more flavour. Most bakers leave their loaves overnight.",
    "Sailors once judged their position by the stars. Accurate clocks changed navigation "
    "completely, and within decades every merchant vessel carried several of them.",
    "Our garden flooded twice last winter. We dug a channel along the fence, planted willows "
    "in the lowest corner and waited nervously for the next storm.",
]
