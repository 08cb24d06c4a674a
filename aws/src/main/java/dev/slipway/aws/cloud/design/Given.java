package dev.slipway.aws.cloud.design;

import java.util.Map;

/**
 * What the design needs to know of an account, beside the cluster's own resources.
 *
 * @param images by the file's words for them
 * @param gateway the internet gateway of a shared VPC, or ""
 * @param zone the hosted zone's id, or "" without DNS
 */
public record Given(
    String account, Map<String, Image> images, String gateway, String zone, boolean zoneIsPrivate) {
  public record Image(String id, String rootDevice) {}
}
