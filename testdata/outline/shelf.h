// Shelves of stock, and how they are counted.

#pragma once

#include <vector>
#include "stock_item.h"

SHOP_BEGIN_NAMESPACE

namespace shop::stock VISIBLE(default) {

using Count = unsigned long;
constexpr Count kLimit = 1'000;
const char kHelp[] = R"x(a " and a } and )")x";

enum class Order : char { kOldest, kNewest };

class Visitor {
 public:
  virtual ~Visitor() = default;
  virtual void Visit(const StockItem& item) = 0;
};

/// Holds items of one kind.
template <typename T, bool Sorted = (sizeof(T) > 4)>
class SHOP_EXPORT Shelf final : public Base<T, 2> {
  Q_OBJECT

 public:
  using Items = std::vector<T>;
  static constexpr int kRows = 4;

  explicit Shelf(Count size) : size_{size}, items_() {}
  Shelf(const Shelf&) = delete;
  ~Shelf();

  [[nodiscard]] auto Total() const noexcept -> Count { return size_; }
  void Add(T item) LOCKS_EXCLUDED(mutex_);
  T& operator[](Count i);
  Count operator()() const { return Total(); }
  explicit operator bool() const { return size_ > 0; }
  friend bool operator<(const Shelf& a, const Shelf& b) { return false; }
  friend class Auditor;

 private:
  struct Slot {
    int row, column;
  };

  static int made_;
  Count size_ = 0;
  Items items_ GUARDED_BY(mutex_);
};

template <typename T, bool Sorted>
Shelf<T, Sorted>::~Shelf() = default;

template <typename T, bool Sorted>
  requires Countable<T>
void Shelf<T, Sorted>::Add(T item) try {
  items_.push_back(item);
} catch (...) {
}

Label::operator const char*() const { return kHelp; }

template <typename T>
concept Countable = requires(T t) { t.count(); };

namespace detail {
inline Count Clamp(Count n) { return n < kLimit ? n : kLimit; }
}  // namespace detail

TEST(ShelfTest, StartsEmpty) { Shelf<int> shelf(0); }

TEST_CASE("a full shelf refuses more", "[shelf]") {}

}  // namespace shop::stock

SHOP_END_NAMESPACE
