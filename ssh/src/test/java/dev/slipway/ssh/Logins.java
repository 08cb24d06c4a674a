package dev.slipway.ssh;

import dev.slipway.core.text.Secret;
import java.time.Duration;

/** Builds a login to a loopback port. */
final class Logins {
  private String address = "127.0.0.1";
  private int port;
  private String user = Sshd.USER;
  private String password = "";
  private String key = "";
  private String keyFile = "";
  private String passphrase = "";
  private Duration timeout = Sshd.PATIENCE;
  private Login bastion;
  private boolean local;

  static Logins at(int port) {
    Logins logins = new Logins();
    logins.port = port;
    return logins;
  }

  /** Leaves all but the name to the configuration. */
  static Logins named(String alias) {
    Logins logins = new Logins();
    logins.address = alias;
    logins.user = "";
    return logins;
  }

  Logins password(String value) {
    password = value;
    return this;
  }

  Logins key(String value) {
    key = value;
    return this;
  }

  Logins keyFile(Object value) {
    keyFile = value.toString();
    return this;
  }

  Logins passphrase(String value) {
    passphrase = value;
    return this;
  }

  Logins timeout(Duration value) {
    timeout = value;
    return this;
  }

  Logins via(Logins value) {
    bastion = value.build();
    return this;
  }

  Logins local() {
    local = true;
    return this;
  }

  Login build() {
    return new Login(
        address,
        port,
        user,
        new Secret(password),
        new Secret(key),
        keyFile,
        new Secret(passphrase),
        timeout,
        bastion,
        local);
  }
}
