package dev.edk.internal.custom;

import dev.edk.dsl.Bucketer;
import dev.edk.dsl.DataType;
import dev.edk.dsl.Expr;
import dev.edk.dsl.TwoPassBucketer;
import java.util.List;
import java.util.Map;

/** A grouper of two passes, once its overview is known. */
public record SecondPass<I extends Expr<?>, V, M, O extends Expr<?>, K>(TwoPassBucketer<I, V, M, O, K> code, M overview)
        implements Bucketer<I, V, O, K> {
    @Override
    public DataType<I, V> input() {
        return code.input();
    }

    @Override
    public DataType<O, K> output() {
        return code.output();
    }

    @Override
    public boolean several() {
        return code.several();
    }

    @Override
    public List<K> keys(V value) {
        return code.keys(overview, value);
    }

    @Override
    public List<String> figureNames() {
        return code.figureNames();
    }

    @Override
    public Map<String, Long> figures(V value) {
        return code.figures(overview, value);
    }
}
