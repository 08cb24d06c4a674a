package dev.slipway.hosts.kubekey;

import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import dev.slipway.ssh.Login;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads how to get onto hosts. What a file leaves unset stays so, for ~/.ssh/config to fill. */
final class LoginReader {
  private static final int SSH_PORT = 22;
  private static final int USUAL_TIMEOUT = 30;
  private static final int LONGEST_TIMEOUT = 86_400;

  private final Secrets secrets;
  private final @Nullable Login sharedBastion;

  LoginReader(Secrets secrets, Field sharedBastion) {
    this.secrets = secrets;
    this.sharedBastion = bastion(secrets, sharedBastion);
  }

  /**
   * The login of a host.
   *
   * @param declaredLocal whether the file says outright that this is the machine itself
   */
  Login read(Field host, String address, boolean declaredLocal) {
    Placeholders.report(host.get("address"), address);
    Field own = host.get("bastion");
    boolean direct = own.node().isBoolean() && own.isOff();
    Login bastion = direct ? null : own.isSet() ? bastion(secrets, own) : sharedBastion;
    Login login = login(secrets, host, address, bastion, false);
    return declaredLocal || isThisMachine(login)
        ? login(secrets, host, address, null, true)
        : login;
  }

  /** Another port or a bastion leads elsewhere, even from an address that this machine has. */
  private static boolean isThisMachine(Login login) {
    return !login.password().isSet()
        && !login.privateKey().isSet()
        && login.privateKeyPath().isEmpty()
        && login.bastion() == null
        && (login.port() == 0 || login.port() == SSH_PORT)
        && ThisMachine.has(login.address());
  }

  private static @Nullable Login bastion(Secrets secrets, Field bastion) {
    if (!bastion.isSet()) {
      return null;
    }
    String address = bastion.get("address").text();
    if (bastion.node().isObject() && !Words.isPlain(address)) {
      bastion.error("address-missing", "The bastion has no usable address.", "Set its address.");
    }
    return login(secrets, bastion, address, bastion(secrets, bastion.get("bastion")), false);
  }

  private static Login login(
      Secrets secrets, Field host, String address, @Nullable Login bastion, boolean local) {
    return new Login(
        address,
        host.get("port").port(0),
        word(host.get("user")),
        secrets.read(host.get("password")),
        secrets.read(host.get("privateKey")),
        keyPath(host.get("privateKeyPath")),
        secrets.read(host.get("privateKeyPassphrase")),
        Duration.ofSeconds(host.get("timeout").integer(USUAL_TIMEOUT, LONGEST_TIMEOUT)),
        bastion,
        local);
  }

  /** A name or an address. With a space in it, it has swallowed what follows: maybe a password. */
  static String word(Field field) {
    String text = field.text();
    if (text.chars().anyMatch(Character::isWhitespace)) {
      field.error(
          "wrong-type", field.path() + " must be one word.", "Check the commas on this line.");
      return "";
    }
    return text;
  }

  private static String keyPath(Field field) {
    if (field.typed().contains("-----")) {
      field.error("wrong-type", field.path() + " must be a path.", "Put a key in privateKey.");
      return "";
    }
    return field.text();
  }
}
