"""Everyday web prose, written for these tests: a shop, a blog or a forum in each language."""

WEB = {
    "de": (
        "Unser Rucksack ist aus wasserdichtem Stoff genäht und wiegt nur 600 Gramm. Er hat zwei "
        "große Fächer, in die auch ein Laptop passt. Wenn du ihn bis 14 Uhr bestellst, schicken "
        "wir ihn noch am selben Tag los. Sollte er dir nicht gefallen, kannst du ihn innerhalb von "
        "30 Tagen kostenlos zurücksenden. Bei Fragen hilft dir unser Team gerne weiter."
    ),
    "fr": (
        "Hier soir, j'ai enfin testé la recette de tarte aux poireaux de ma voisine. Elle est "
        "vraiment facile à faire et toute la famille l'a adorée ! Il suffit de faire revenir les "
        "légumes dans un peu de beurre, puis d'ajouter les œufs et la crème. La prochaine fois, je "
        "mettrai un peu plus de fromage. N'hésitez pas à me dire ce que vous en pensez."
    ),
    "es": (
        "Hola a todos, llevo dos semanas con un problema en el móvil y ya no sé qué hacer. La "
        "batería se descarga en tres horas aunque no lo use para nada. ¿A alguien le ha pasado lo "
        "mismo después de la última actualización? En la tienda me dijeron que la garantía no lo "
        "cubre. Os agradezco mucho cualquier consejo que me podáis dar."
    ),
    "pt": (
        "A nossa pousada fica a cinco minutos da praia e tem doze quartos com vista para o mar. O "
        "café da manhã está incluído na diária e é servido até as dez horas. Você pode fazer a sua "
        "reserva pelo site ou por telefone. Crianças de até seis anos não pagam. Se precisar de "
        "transporte do aeroporto, é só avisar com um dia de antecedência."
    ),
    "it": (
        "Ho comprato questa macchina del caffè un mese fa e devo dire che sono molto soddisfatta. "
        "Si scalda in pochi secondi e non occupa tanto spazio in cucina. L'unico difetto è il "
        "serbatoio dell'acqua, che è un po' piccolo per una famiglia. La spedizione è stata veloce "
        "e il pacco è arrivato in perfette condizioni. La consiglio a chi cerca qualcosa di facile."
    ),
    "nl": (
        "Vorig weekend zijn we met de kinderen naar de camping aan het meer geweest. Het weer was "
        "prachtig, dus we hebben bijna de hele dag gezwommen. Je kunt er ook fietsen huren voor "
        "acht euro per dag. Alleen de douches waren niet zo schoon als we hadden gehoopt. Toch "
        "gaan we volgend jaar zeker terug, want de sfeer is er erg gezellig."
    ),
    "pl": (
        "Kupiłam ten krem miesiąc temu i jestem z niego bardzo zadowolona. Szybko się wchłania i "
        "nie zostawia na skórze tłustej warstwy. Używam go codziennie rano, a opakowanie wciąż "
        "jest prawie pełne. Cena mogłaby być trochę niższa, ale w sklepie internetowym często są "
        "promocje. Polecam go każdemu, kto ma problem z suchą cerą."
    ),
    "ru": (
        "Мы заказали этот диван в начале марта, и его привезли уже через неделю. Собрать его "
        "оказалось совсем не сложно, хотя инструкция была только на английском языке. Ткань "
        "приятная и легко чистится, что очень важно, если в доме есть дети. Цвет немного темнее, "
        "чем на сайте. В целом мы довольны покупкой и будем советовать магазин друзьям."
    ),
}
WITHOUT_A_PACK = {
    "sv": (
        "Förra helgen åkte vi till stugan vid sjön för första gången i år. Vädret var fint, så "
        "barnen badade hela dagen medan vi målade om köket. På kvällen grillade vi med grannarna."
    ),
    "uk": (
        "Ми замовили цей диван на початку березня, і його привезли вже за тиждень. Зібрати його "
        "виявилося зовсім не складно, хоча інструкція була лише англійською мовою."
    ),
    "ca": (
        "Fa dues setmanes que tinc un problema amb el mòbil i ja no sé què fer. La bateria es "
        "descarrega en tres hores encara que no el faci servir. A la botiga em van dir que la "
        "garantia no ho cobreix."
    ),
    "zh": "我们三月初订购了这张沙发，一个星期后就送到了。组装起来一点也不难，颜色比网站上的深。",
    "ar": "طلبنا هذه الأريكة في بداية شهر مارس ووصلت بعد أسبوع واحد فقط، وكان تركيبها سهلا جدا.",
}
