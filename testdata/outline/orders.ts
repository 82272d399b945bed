import type { Request } from "./http";
import fs = require("fs");

export interface Order extends Base {
  id: string;
  total(): number;
}

export type Id = string | number;
export enum State { Open, Paid = 2 }

declare module "plugin" {
  export function load(name: string): void;
}

namespace Shop.Billing {
  export const RATE = 0.2;
  export function tax(order: Order) {
    return order.total() * RATE;
  }
}

export function find(id: string): Order;
export function find(id: number): Order;
export function find(id: Id): Order {
  return fs.readFileSync(id) as Order;
}

// Answers requests about orders.
@Controller("orders")
export abstract class Orders<T> {
  private readonly seen = new Set<Id>();

  constructor(private prefix: string) {}

  @Get(":id")
  @Cached()
  show(request: Request): Order {
    this.seen.add(request.id);
    return find(request.id);
  }

  abstract audit(): void;
}
