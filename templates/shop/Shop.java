package shop;

import dev.edk.dsl.*;

/** Wires the layers together: sources, staging, the business rules and the marts. */
public final class Shop implements TemplateDefinition {
    @Override
    public Template define(Variables vars) {
        var raw = new Sources();
        var orders = Staging.orders(raw);
        var lines = Intermediate.lines(Staging.items(raw, orders), orders, raw.products, Staging.customers(raw));
        return Template.of(Marts.daily(lines), Marts.retention(lines), Marts.revenue(lines), Marts.categories(lines));
    }
}
