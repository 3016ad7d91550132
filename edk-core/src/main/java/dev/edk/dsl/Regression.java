package dev.edk.dsl;

/** A least-squares fit. All but {@code n} are null when the predictors are collinear or the rows too few. */
public final class Regression extends Row {
    public FloatExpr intercept = Types.FLOAT.model();
    /** One for each predictor, in order. */
    public ArrayExpr<FloatExpr> coefficients = Types.array(Types.FLOAT).model();
    /** One for each coefficient; null when no degree of freedom is left. */
    public ArrayExpr<FloatExpr> standardErrors = coefficients;
    /** Null when the fitted value is constant. */
    public FloatExpr rSquared = intercept;
    /** The number of rows without nulls. */
    public IntegerExpr n = Types.INTEGER.model();

    Regression() {}

    @Override
    public Regression where(BooleanExpr condition) {
        return (Regression) super.where(condition);
    }

    @Override
    public Regression over(Partition partition) {
        return (Regression) super.over(partition);
    }
}
