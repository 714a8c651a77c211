use crate::fixture::assert_callers;

#[test]
fn namesakes_in_two_packages_are_kept_apart() {
    assert_callers(
        "packages/web/src/settings.ts:load",
        r#"
--- packages/web/package.json
{ "name": "@studio/web", "main": "dist/index.js" }
--- packages/web/tsconfig.json
{ "compilerOptions": { "paths": { "own/*": ["./src/*"] } }, /* with a comment */ }
--- packages/web/src/settings.ts
export function load() {}
--- packages/web/src/index.ts
export * from "./settings.js";
export { load as restore } from "./settings";
--- packages/web/src/page.ts
import * as settings from "own/settings";
settings.load(); // yes
setTimeout(settings.load, 1); // maybe
--- packages/api/src/settings.ts
export function load() {}
--- packages/api/src/main.ts
import { load } from "./settings";
import { load as loadWeb, restore } from "@studio/web";
import * as yaml from "yaml";
load();
loadWeb(); // yes
restore(); // yes
yaml.load();
"#,
    );
}

#[test]
fn types_lead_through_promises_generics_and_callbacks() {
    assert_callers(
        "Cart.total",
        r#"
--- cart.ts
export interface Priced { total(): number }
export class Cart implements Priced {
  total() { return 1; }
  add(): this { return this; }
  static open = () => new Cart();
}
export class Box<T> { constructor(public item: T) {} each(visit: (item: T) => void) {} }
export const first = <T>(items: T[]): T => items[0];
--- use.ts
import { Box, Cart, first, type Priced } from "./cart";
class Till {
  constructor(private carts: Map<string, Cart>) {}
  async find(): Promise<Cart | undefined> { return undefined; }
  async run(box: Box<Cart>, all: Cart[], priced: Priced, loose: any) {
    this.carts.get("a")!.total(); // yes
    (await this.find())?.add().total(); // yes
    Cart.open().total(); // yes
    box.item.total(); // yes
    box.each((cart) => cart.total()); // yes
    all.filter(Boolean).map((cart) => cart.total()); // yes
    first(all).total(); // yes
    const { item } = box;
    item.total(); // yes
    priced.total(); // yes
    loose.total(); // maybe
    new Date().total();
  }
}
"#,
    );
}

#[test]
fn a_default_export_is_called_under_any_name() {
    assert_callers(
        "settle",
        r#"
--- lib/settle.js
function settle() {}
module.exports = settle;
--- lib/a.js
const finish = require("./settle");
finish(); // yes
--- lib/b.js
import done from "./settle.js";
done(); // yes
"#,
    );
}

#[test]
fn prototypes_and_objects_have_members() {
    assert_callers(
        "Queue.drain",
        r#"
--- queue.js
function Queue() {}
Queue.prototype.drain = function () {};
Queue.prototype.close = function () {
  this.drain(); // yes
};
const tank = { drain() {}, empty() { this.drain(); } };
module.exports = { Queue, tank };
--- main.js
const { Queue, tank } = require("./queue");
new Queue().drain(); // yes
tank.drain();
"#,
    );
}

#[test]
fn a_wrapped_component_is_called_by_its_element() {
    assert_callers(
        "Price",
        r#"
--- price.tsx
import { memo } from "react";
export const Price = memo(() => <b />);
--- row.tsx
import { Price } from "./price";
export const Row = () => <Price />; // yes
"#,
    );
}
