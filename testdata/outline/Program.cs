// Serves the stock count.

using Shop.Stock;

var app = WebApplication.Create(args);
app.MapGet("/", () => Greet("stock"));
app.Run();

static string Greet(string name) => $"Hello, {name}";

namespace Shop
{
    namespace Web
    {
        struct Port
        {
            public int Number;
        }
    }
}
