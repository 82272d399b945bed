/* Copyright 2025 The Shop Authors. All rights reserved. */
package shop.books;

import static java.util.Objects.requireNonNull;

import java.util.*;
import java.util.function.Supplier;

/** Keeps the entries of one account. It is not thread-safe. */
@SuppressWarnings({"unchecked", "serial"})
public final class Ledger implements Supplier<Long> {
    static final int LIMIT = 100, FLOOR = 0;
    private static final String HELP = """
        A "ledger" { holds entries.
        """;

    private static final Comparator<Entry> BY_AMOUNT = new Comparator<>() {
        @Override
        public int compare(Entry a, Entry b) {
            return Long.compare(a.cents(), b.cents());
        }
    };

    private final List<Entry> entries = new ArrayList<>(); // oldest first

    static {
        System.loadLibrary("ledger");
    }

    public Ledger(String @Nullable ... tags) {}

    /** Books an entry. */
    @Deprecated
    public void book(
            Entry entry) {
        class Local {}
        entries.add(requireNonNull(entry));
        entries.sort(BY_AMOUNT);
    }

    public void book(long cents) {
        book(new Entry(cents, Side.DEBIT));
    }

    @Override public Long get() { return (long) Math.min(entries.size(), LIMIT); }

    record Entry(long cents, Side side) {
        Entry {
            requireNonNull(side);
        }
    }

    enum Side {
        DEBIT,
        /** Money that leaves. */
        CREDIT {
            @Override
            int sign() { return -1; }
        };

        int sign() { return 1; }
    }

    sealed interface Audit permits Yearly {
        int YEARS = 7;

        void check(Ledger ledger);

        default boolean isDue() { return true; }
    }

    @interface Audited {
        String by() default "";
    }
}
