"""Operations on every kind of goods in the catalogue."""


def add_apples(shelf, amount):
    """Has the warehouse add some apples on a shelf."""
    return shelf.add("apples", amount)


def remove_apples(shelf, amount):
    """Has the warehouse remove some apples on a shelf."""
    return shelf.remove("apples", amount)


def find_apples(shelf, amount):
    """Has the warehouse find some apples on a shelf."""
    return shelf.find("apples", amount)


def count_apples(shelf, amount):
    """Has the warehouse count some apples on a shelf."""
    return shelf.count("apples", amount)


def list_apples(shelf, amount):
    """Has the warehouse list some apples on a shelf."""
    return shelf.list("apples", amount)


def check_apples(shelf, amount):
    """Has the warehouse check some apples on a shelf."""
    return shelf.check("apples", amount)


def price_apples(shelf, amount):
    """Has the warehouse price some apples on a shelf."""
    return shelf.price("apples", amount)


def label_apples(shelf, amount):
    """Has the warehouse label some apples on a shelf."""
    return shelf.label("apples", amount)


def pack_apples(shelf, amount):
    """Has the warehouse pack some apples on a shelf."""
    return shelf.pack("apples", amount)


def ship_apples(shelf, amount):
    """Has the warehouse ship some apples on a shelf."""
    return shelf.ship("apples", amount)


def add_boots(shelf, amount):
    """Has the warehouse add some boots on a shelf."""
    return shelf.add("boots", amount)


def remove_boots(shelf, amount):
    """Has the warehouse remove some boots on a shelf."""
    return shelf.remove("boots", amount)


def find_boots(shelf, amount):
    """Has the warehouse find some boots on a shelf."""
    return shelf.find("boots", amount)


def count_boots(shelf, amount):
    """Has the warehouse count some boots on a shelf."""
    return shelf.count("boots", amount)


def list_boots(shelf, amount):
    """Has the warehouse list some boots on a shelf."""
    return shelf.list("boots", amount)


def check_boots(shelf, amount):
    """Has the warehouse check some boots on a shelf."""
    return shelf.check("boots", amount)


def price_boots(shelf, amount):
    """Has the warehouse price some boots on a shelf."""
    return shelf.price("boots", amount)


def label_boots(shelf, amount):
    """Has the warehouse label some boots on a shelf."""
    return shelf.label("boots", amount)


def pack_boots(shelf, amount):
    """Has the warehouse pack some boots on a shelf."""
    return shelf.pack("boots", amount)


def ship_boots(shelf, amount):
    """Has the warehouse ship some boots on a shelf."""
    return shelf.ship("boots", amount)


def add_chairs(shelf, amount):
    """Has the warehouse add some chairs on a shelf."""
    return shelf.add("chairs", amount)


def remove_chairs(shelf, amount):
    """Has the warehouse remove some chairs on a shelf."""
    return shelf.remove("chairs", amount)


def find_chairs(shelf, amount):
    """Has the warehouse find some chairs on a shelf."""
    return shelf.find("chairs", amount)


def count_chairs(shelf, amount):
    """Has the warehouse count some chairs on a shelf."""
    return shelf.count("chairs", amount)


def list_chairs(shelf, amount):
    """Has the warehouse list some chairs on a shelf."""
    return shelf.list("chairs", amount)


def check_chairs(shelf, amount):
    """Has the warehouse check some chairs on a shelf."""
    return shelf.check("chairs", amount)


def price_chairs(shelf, amount):
    """Has the warehouse price some chairs on a shelf."""
    return shelf.price("chairs", amount)


def label_chairs(shelf, amount):
    """Has the warehouse label some chairs on a shelf."""
    return shelf.label("chairs", amount)


def pack_chairs(shelf, amount):
    """Has the warehouse pack some chairs on a shelf."""
    return shelf.pack("chairs", amount)


def ship_chairs(shelf, amount):
    """Has the warehouse ship some chairs on a shelf."""
    return shelf.ship("chairs", amount)


def add_drums(shelf, amount):
    """Has the warehouse add some drums on a shelf."""
    return shelf.add("drums", amount)


def remove_drums(shelf, amount):
    """Has the warehouse remove some drums on a shelf."""
    return shelf.remove("drums", amount)


def find_drums(shelf, amount):
    """Has the warehouse find some drums on a shelf."""
    return shelf.find("drums", amount)


def count_drums(shelf, amount):
    """Has the warehouse count some drums on a shelf."""
    return shelf.count("drums", amount)


def list_drums(shelf, amount):
    """Has the warehouse list some drums on a shelf."""
    return shelf.list("drums", amount)


def check_drums(shelf, amount):
    """Has the warehouse check some drums on a shelf."""
    return shelf.check("drums", amount)


def price_drums(shelf, amount):
    """Has the warehouse price some drums on a shelf."""
    return shelf.price("drums", amount)


def label_drums(shelf, amount):
    """Has the warehouse label some drums on a shelf."""
    return shelf.label("drums", amount)


def pack_drums(shelf, amount):
    """Has the warehouse pack some drums on a shelf."""
    return shelf.pack("drums", amount)


def ship_drums(shelf, amount):
    """Has the warehouse ship some drums on a shelf."""
    return shelf.ship("drums", amount)


def add_easels(shelf, amount):
    """Has the warehouse add some easels on a shelf."""
    return shelf.add("easels", amount)


def remove_easels(shelf, amount):
    """Has the warehouse remove some easels on a shelf."""
    return shelf.remove("easels", amount)


def find_easels(shelf, amount):
    """Has the warehouse find some easels on a shelf."""
    return shelf.find("easels", amount)


def count_easels(shelf, amount):
    """Has the warehouse count some easels on a shelf."""
    return shelf.count("easels", amount)


def list_easels(shelf, amount):
    """Has the warehouse list some easels on a shelf."""
    return shelf.list("easels", amount)


def check_easels(shelf, amount):
    """Has the warehouse check some easels on a shelf."""
    return shelf.check("easels", amount)


def price_easels(shelf, amount):
    """Has the warehouse price some easels on a shelf."""
    return shelf.price("easels", amount)


def label_easels(shelf, amount):
    """Has the warehouse label some easels on a shelf."""
    return shelf.label("easels", amount)


def pack_easels(shelf, amount):
    """Has the warehouse pack some easels on a shelf."""
    return shelf.pack("easels", amount)


def ship_easels(shelf, amount):
    """Has the warehouse ship some easels on a shelf."""
    return shelf.ship("easels", amount)


def add_flags(shelf, amount):
    """Has the warehouse add some flags on a shelf."""
    return shelf.add("flags", amount)


def remove_flags(shelf, amount):
    """Has the warehouse remove some flags on a shelf."""
    return shelf.remove("flags", amount)


def find_flags(shelf, amount):
    """Has the warehouse find some flags on a shelf."""
    return shelf.find("flags", amount)


def count_flags(shelf, amount):
    """Has the warehouse count some flags on a shelf."""
    return shelf.count("flags", amount)


def list_flags(shelf, amount):
    """Has the warehouse list some flags on a shelf."""
    return shelf.list("flags", amount)


def check_flags(shelf, amount):
    """Has the warehouse check some flags on a shelf."""
    return shelf.check("flags", amount)


def price_flags(shelf, amount):
    """Has the warehouse price some flags on a shelf."""
    return shelf.price("flags", amount)


def label_flags(shelf, amount):
    """Has the warehouse label some flags on a shelf."""
    return shelf.label("flags", amount)


def pack_flags(shelf, amount):
    """Has the warehouse pack some flags on a shelf."""
    return shelf.pack("flags", amount)


def ship_flags(shelf, amount):
    """Has the warehouse ship some flags on a shelf."""
    return shelf.ship("flags", amount)


def add_globes(shelf, amount):
    """Has the warehouse add some globes on a shelf."""
    return shelf.add("globes", amount)


def remove_globes(shelf, amount):
    """Has the warehouse remove some globes on a shelf."""
    return shelf.remove("globes", amount)


def find_globes(shelf, amount):
    """Has the warehouse find some globes on a shelf."""
    return shelf.find("globes", amount)


def count_globes(shelf, amount):
    """Has the warehouse count some globes on a shelf."""
    return shelf.count("globes", amount)


def list_globes(shelf, amount):
    """Has the warehouse list some globes on a shelf."""
    return shelf.list("globes", amount)


def check_globes(shelf, amount):
    """Has the warehouse check some globes on a shelf."""
    return shelf.check("globes", amount)


def price_globes(shelf, amount):
    """Has the warehouse price some globes on a shelf."""
    return shelf.price("globes", amount)


def label_globes(shelf, amount):
    """Has the warehouse label some globes on a shelf."""
    return shelf.label("globes", amount)


def pack_globes(shelf, amount):
    """Has the warehouse pack some globes on a shelf."""
    return shelf.pack("globes", amount)


def ship_globes(shelf, amount):
    """Has the warehouse ship some globes on a shelf."""
    return shelf.ship("globes", amount)


def add_hats(shelf, amount):
    """Has the warehouse add some hats on a shelf."""
    return shelf.add("hats", amount)


def remove_hats(shelf, amount):
    """Has the warehouse remove some hats on a shelf."""
    return shelf.remove("hats", amount)


def find_hats(shelf, amount):
    """Has the warehouse find some hats on a shelf."""
    return shelf.find("hats", amount)


def count_hats(shelf, amount):
    """Has the warehouse count some hats on a shelf."""
    return shelf.count("hats", amount)


def list_hats(shelf, amount):
    """Has the warehouse list some hats on a shelf."""
    return shelf.list("hats", amount)


def check_hats(shelf, amount):
    """Has the warehouse check some hats on a shelf."""
    return shelf.check("hats", amount)


def price_hats(shelf, amount):
    """Has the warehouse price some hats on a shelf."""
    return shelf.price("hats", amount)


def label_hats(shelf, amount):
    """Has the warehouse label some hats on a shelf."""
    return shelf.label("hats", amount)


def pack_hats(shelf, amount):
    """Has the warehouse pack some hats on a shelf."""
    return shelf.pack("hats", amount)


def ship_hats(shelf, amount):
    """Has the warehouse ship some hats on a shelf."""
    return shelf.ship("hats", amount)


def add_inks(shelf, amount):
    """Has the warehouse add some inks on a shelf."""
    return shelf.add("inks", amount)


def remove_inks(shelf, amount):
    """Has the warehouse remove some inks on a shelf."""
    return shelf.remove("inks", amount)


def find_inks(shelf, amount):
    """Has the warehouse find some inks on a shelf."""
    return shelf.find("inks", amount)


def count_inks(shelf, amount):
    """Has the warehouse count some inks on a shelf."""
    return shelf.count("inks", amount)


def list_inks(shelf, amount):
    """Has the warehouse list some inks on a shelf."""
    return shelf.list("inks", amount)


def check_inks(shelf, amount):
    """Has the warehouse check some inks on a shelf."""
    return shelf.check("inks", amount)


def price_inks(shelf, amount):
    """Has the warehouse price some inks on a shelf."""
    return shelf.price("inks", amount)


def label_inks(shelf, amount):
    """Has the warehouse label some inks on a shelf."""
    return shelf.label("inks", amount)


def pack_inks(shelf, amount):
    """Has the warehouse pack some inks on a shelf."""
    return shelf.pack("inks", amount)


def ship_inks(shelf, amount):
    """Has the warehouse ship some inks on a shelf."""
    return shelf.ship("inks", amount)


def add_jars(shelf, amount):
    """Has the warehouse add some jars on a shelf."""
    return shelf.add("jars", amount)


def remove_jars(shelf, amount):
    """Has the warehouse remove some jars on a shelf."""
    return shelf.remove("jars", amount)


def find_jars(shelf, amount):
    """Has the warehouse find some jars on a shelf."""
    return shelf.find("jars", amount)


def count_jars(shelf, amount):
    """Has the warehouse count some jars on a shelf."""
    return shelf.count("jars", amount)


def list_jars(shelf, amount):
    """Has the warehouse list some jars on a shelf."""
    return shelf.list("jars", amount)


def check_jars(shelf, amount):
    """Has the warehouse check some jars on a shelf."""
    return shelf.check("jars", amount)


def price_jars(shelf, amount):
    """Has the warehouse price some jars on a shelf."""
    return shelf.price("jars", amount)


def label_jars(shelf, amount):
    """Has the warehouse label some jars on a shelf."""
    return shelf.label("jars", amount)


def pack_jars(shelf, amount):
    """Has the warehouse pack some jars on a shelf."""
    return shelf.pack("jars", amount)


def ship_jars(shelf, amount):
    """Has the warehouse ship some jars on a shelf."""
    return shelf.ship("jars", amount)


def add_kites(shelf, amount):
    """Has the warehouse add some kites on a shelf."""
    return shelf.add("kites", amount)


def remove_kites(shelf, amount):
    """Has the warehouse remove some kites on a shelf."""
    return shelf.remove("kites", amount)


def find_kites(shelf, amount):
    """Has the warehouse find some kites on a shelf."""
    return shelf.find("kites", amount)


def count_kites(shelf, amount):
    """Has the warehouse count some kites on a shelf."""
    return shelf.count("kites", amount)


def list_kites(shelf, amount):
    """Has the warehouse list some kites on a shelf."""
    return shelf.list("kites", amount)


def check_kites(shelf, amount):
    """Has the warehouse check some kites on a shelf."""
    return shelf.check("kites", amount)


def price_kites(shelf, amount):
    """Has the warehouse price some kites on a shelf."""
    return shelf.price("kites", amount)


def label_kites(shelf, amount):
    """Has the warehouse label some kites on a shelf."""
    return shelf.label("kites", amount)


def pack_kites(shelf, amount):
    """Has the warehouse pack some kites on a shelf."""
    return shelf.pack("kites", amount)


def ship_kites(shelf, amount):
    """Has the warehouse ship some kites on a shelf."""
    return shelf.ship("kites", amount)


def add_lamps(shelf, amount):
    """Has the warehouse add some lamps on a shelf."""
    return shelf.add("lamps", amount)


def remove_lamps(shelf, amount):
    """Has the warehouse remove some lamps on a shelf."""
    return shelf.remove("lamps", amount)


def find_lamps(shelf, amount):
    """Has the warehouse find some lamps on a shelf."""
    return shelf.find("lamps", amount)


def count_lamps(shelf, amount):
    """Has the warehouse count some lamps on a shelf."""
    return shelf.count("lamps", amount)


def list_lamps(shelf, amount):
    """Has the warehouse list some lamps on a shelf."""
    return shelf.list("lamps", amount)


def check_lamps(shelf, amount):
    """Has the warehouse check some lamps on a shelf."""
    return shelf.check("lamps", amount)


def price_lamps(shelf, amount):
    """Has the warehouse price some lamps on a shelf."""
    return shelf.price("lamps", amount)


def label_lamps(shelf, amount):
    """Has the warehouse label some lamps on a shelf."""
    return shelf.label("lamps", amount)


def pack_lamps(shelf, amount):
    """Has the warehouse pack some lamps on a shelf."""
    return shelf.pack("lamps", amount)


def ship_lamps(shelf, amount):
    """Has the warehouse ship some lamps on a shelf."""
    return shelf.ship("lamps", amount)
