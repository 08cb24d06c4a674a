package dev.slipway.hosts.kubekey;

import dev.slipway.core.yaml.Field;
import java.util.Locale;

/**
 * Addresses that stand for the user's own in a file that Slipway wrote. No such name exists, but
 * some resolvers answer for any, so nothing is left to them.
 */
public final class Placeholders {
  static final String CODE = "address-placeholder";
  private static final String DOMAIN = ".replace-me.invalid";

  private Placeholders() {}

  public static String address(String label) {
    return label + DOMAIN;
  }

  static void report(Field field, String address) {
    if (address.toLowerCase(Locale.ROOT).endsWith(DOMAIN)) {
      field.error(
          CODE,
          "This address is a placeholder, and Slipway logs in to no host while the file has one.",
          "Put the host's own in address and internalAddress.");
    }
  }
}
