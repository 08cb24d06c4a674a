package dev.slipway.kube.client;

import dev.slipway.core.pki.Identity;
import org.jspecify.annotations.Nullable;

/** What a client proves itself with. It is asked on every call, so it may renew what expires. */
@FunctionalInterface
public interface Credentials {
  Proof current();

  /** Hears that the server answered this proof with 401, so that it may get another. */
  default void rejected(Proof proof) {}

  /**
   * A bearer token, a client certificate, both or neither.
   *
   * @param token "" for none
   */
  record Proof(String token, @Nullable Identity certificate) implements Credentials {
    @Override
    public Proof current() {
      return this;
    }

    @Override
    public String toString() {
      return "Proof[hidden]";
    }
  }

  static Credentials token(String token) {
    return new Proof(token, null);
  }

  static Credentials certificate(Identity identity) {
    return new Proof("", identity);
  }
}
