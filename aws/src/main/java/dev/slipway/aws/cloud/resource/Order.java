package dev.slipway.aws.cloud.resource;

import java.util.Map;

/**
 * All that is needed to make one resource.
 *
 * @param token the same in every run that orders the same, so that AWS makes it once
 */
public record Order<S>(String name, S state, Map<String, String> tags, String token) {
  /** AWS's code for a token that was used for something else, or for something that is gone. */
  public static final String TOKEN_SPENT = "IdempotentParameterMismatch";
}
