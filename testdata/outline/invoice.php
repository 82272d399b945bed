<?php
/**
 * Prices and prints invoices.
 */
declare(strict_types=1);

namespace Shop\Billing;

use Psr\Log\LoggerInterface as Log;
use Shop\Tax\{Rate, Region as Area};
use function Shop\round_half;

require_once __DIR__ . '/money.php';

const CURRENCY = 'GBP';
define('MAX_LINES', 50);

interface Priced
{
    public function total(): int;
}

trait Stamped
{
    public function stamp(): string { return date('c'); }
}

enum Status: string
{
    case Open = 'open';
    case Paid = 'paid';
}

/** One customer's bill. */
#[Entity(table: 'invoices')]
final class Invoice implements Priced
{
    use Stamped;

    public const int DAYS = 30;
    private static int $issued = 0;
    public private(set) array $lines = [];
    public string $title {
        get => 'Invoice';
    }

    public function __construct(private Log $log)
    {
        self::$issued++;
    }

    // Adds up the lines.
    #[Pure]
    public function total(): int
    {
        return round_half(array_sum($this->lines) * new Rate(Area::Home)->factor());
    }

    public function print(): string
    {
        return <<<TEXT
            It's no function hidden() { nor a // comment
            TEXT . "{$this->total()}" . CURRENCY;
    }
}

if (!function_exists('pence')) {
    function pence(float $pounds): int
    {
        function local() {}
        return (int) ($pounds * 100);
    }
}

$format = fn (int $n) => number_format($n);
$due = Invoice::DAYS; # in days

if ($due > MAX_LINES) {
    echo $format($due);
}
?>
<p>Don't pay twice: function prose() {</p>
<?php // shown last ?>
<?php
function footer() { ?><hr><?php }
