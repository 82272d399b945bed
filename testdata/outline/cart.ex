defmodule Shop.Cart do
  @moduledoc """
  Prices the contents of a shopping cart.

  A cart is a plain struct.
  """

  use GenServer
  import Ecto.Query, only: [from: 2]
  alias Shop.{Item, Tax}
  alias Shop.Billing.Invoice, as: Bill
  require Logger

  @max_items 100
  @enforce_keys [:owner]
  defstruct [:owner, items: []]

  @typedoc "A cart with its owner."
  @type t :: %__MODULE__{}
  @callback price(t) :: integer

  @doc """
  Adds an item. It may be there already.
  """
  @spec add(t, Item.t()) :: t
  def add(cart, nil), do: cart

  # A full cart stays as it is.
  def add(%{items: items} = cart, _) when length(items) >= @max_items, do: cart

  def add(cart, %Item{} = item) do
    Logger.info("added #{item.name} #{?"}")
    %{cart | items: [item | cart.items]}
  end

  @doc ~S"Tells whether the cart holds nothing."
  def empty?(cart), do: count(cart) == 0

  @doc false
  @impl true
  def init(_), do: {:ok, ~r/["#]/}

  defp count(cart) do
    length(cart.items)
  end

  defmacro taxed(do: block), do: quote(do: Tax.on(unquote(block)))
  defguard is_small(n) when n < 10
  defdelegate bill(cart), to: Bill, as: :new
  def left <~> right, do: add(left, right)

  if Mix.env() == :test do
    def reset, do: :ok
  else
    def reset, do: :error
  end

  schema "carts" do
    field :owner, :string
  end

  defmodule Error do
    defexception message: "the cart is full"
  end
end

defprotocol Shop.Priced do
  @doc "Returns the price in cents."
  def price(thing)
end

defimpl Shop.Priced, for: Shop.Cart do
  def price(_), do: 0
end

defmodule Shop.CartTest do
  use ExUnit.Case, async: true

  describe "add/2" do
    setup do
      {:ok, cart: %Shop.Cart{owner: "a"}}
    end

    @tag :slow
    test "ignores nil", %{cart: cart} do
      assert Shop.Cart.add(cart, nil) == cart
    end
  end
end
