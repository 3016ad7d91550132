package dev.edk.sql;

/**
 * A pipeline first runs FAST, on the engine's own checks. If that fails it runs again CAREFUL, which either gets past what
 * stopped it (an intermediate overflow, a reordered filter, too little memory) or fails with the author's line and the row's key.
 */
public enum Care {
    FAST,
    CAREFUL
}
