package dev.slipway.core.pki;

import java.util.List;

/**
 * Whom a certificate is for. Kubernetes reads the name as a user and the organizations as groups.
 *
 * @param hosts the DNS names and addresses that it may serve under; none for a mere client
 */
public record Subject(String name, List<String> organizations, List<String> hosts) {
  public static Subject client(String user, String... groups) {
    return new Subject(user, List.of(groups), List.of());
  }

  public static Subject server(String name, List<String> hosts) {
    return new Subject(name, List.of(), hosts);
  }
}
