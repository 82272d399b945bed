<?php
namespace Shop\Schema {
    function table(string $name) {}
}

namespace {
    return new class extends Migration {
        public function up() { Shop\Schema\table('invoices'); }

        public function down() {}
    };
}
