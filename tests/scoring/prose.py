"""Texts written for the tests, on which any usable model agrees."""

PARAGRAPHS = [
    "The town council voted on Tuesday to repair the old bridge across the river. Engineers who "
    "examined it last winter found that water had weakened two of its stone arches. The work "
    "will begin in the spring and is expected to take about six months. During that time, "
    "drivers will have to use the main road to the north of the town.",
    "Many residents said that they were pleased with the decision. The bridge was built more "
    "than two hundred years ago, and it is still the quickest way to reach the school. However, "
    "some shop owners are worried that they will lose customers while it is closed. The council "
    "has promised to meet them next week to discuss how it can help.",
    "Most of the money will come from a national fund for historic buildings. The rest will be "
    "raised by selling a piece of land that the town no longer needs. If the project stays within "
    "its budget, there may be enough left to improve the path along the water. A final report "
    "will be published at the end of the year.",
]
GOOD = "\n".join(PARAGRAPHS)
MORE = (
    "A new library will open in the centre of the city next month. It stands on the site of a "
    "factory that closed in the last century, and it has room for more than fifty thousand books. "
    "The architects kept the original brick walls, but they added large windows so that readers "
    "can see the park. Children will have a whole floor to themselves. The head librarian said "
    "that she hoped people would come to study as well as to borrow. Her staff have spent the "
    "summer moving the collection from a smaller building, which will now become a health centre. "
    "They also plan to offer free evening classes for adults who want to learn a language or find "
    "a job. Anyone who lives in the area can join without paying a fee. On the first day, a local "
    "author will read from her latest novel and answer questions from the audience."
)

MENU = """Home | Shop | Sale | Login | Cart (0)
New Arrivals
Gift Cards
Sort by: Price Name Rating
$19.99 Add to Cart
$24.50 Add to Cart
SKU 4471-B Qty 1 2 3
Next » 1 2 3 4 … 27
Share Tweet Pin Email
My Account
Track Order
Size Guide
FAQ | Returns | Sitemap
Privacy Policy | Terms | Cookies
© 2021 All Rights Reserved
Back to Top"""

FOREIGN = {
    "German": "Der Stadtrat hat am Dienstag beschlossen, die alte Brücke über den Fluss zu "
    "reparieren, weil sie nicht mehr sicher ist.",
    "French": "Le conseil municipal a décidé mardi de réparer le vieux pont, qui ne peut plus "
    "porter les voitures pendant une crue.",
    "Spanish": "El ayuntamiento decidió el martes reparar el viejo puente, que ya no es seguro "
    "para los vecinos del pueblo.",
    "Russian": "Городской совет во вторник решил отремонтировать старый мост через реку.",
    "Chinese": "市议会星期二决定修理河上的旧桥，工程将在春天开始。",
}
