package io.github.flinkdirty.blame;

/** A customer, whose class is named as a network client's would be. */
final class Client {

    void check(int balance) {
        if (balance < 0) {
            throw new IllegalStateException("The account is closed.");
        }
    }
}
