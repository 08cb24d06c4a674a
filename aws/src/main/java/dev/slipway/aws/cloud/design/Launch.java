package dev.slipway.aws.cloud.design;

import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.store.StoreUrl;
import java.util.Map;

/**
 * What the design needs to know of how instances boot.
 *
 * @param issuer of service accounts' tokens, as {@code Irsa.issuer} gives it; "" without IRSA
 */
public record Launch(StoreUrl store, String issuer, UserData userData) {
  /**
   * What AWS chooses.
   *
   * @param balancer the DNS name of the API's balancer
   * @param memberAddresses of each etcd member's network interface, by the member's name
   */
  public record Late(String balancer, Map<String, String> memberAddresses) {}

  /** Pure, and asked only once the late values are known. The bytes are not yet in base64. */
  @FunctionalInterface
  public interface UserData {
    byte[] of(InstanceGroup group, Late late);
  }
}
