require "json"

# The stock of one outlet.
class Outlet
  attr_reader :level

  # Sets some units aside for a buyer.
  def reserve_units(units)
    level - units
  end

  # Gives back the units that were set aside.
  def release_units(units)
    level + units
  end

  # Adds the units of a new delivery.
  def restock_units(units)
    level + units
  end

  # Writes off the units that were damaged.
  def discard_units(units)
    level - units
  end

  def process(x)
    y = JSON.parse(x)
    reserve_units(y["units"])
  end
end
