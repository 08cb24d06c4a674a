package dev.slipway.kube.object;

/** A kind in one version, as an object's {@code apiVersion} and {@code kind} give it. */
public record Kind(String apiVersion, String name) {
  /** The API group; "" for the core group. */
  public String group() {
    return apiVersion.substring(0, Math.max(apiVersion.indexOf('/'), 0));
  }

  public String version() {
    return apiVersion.substring(apiVersion.indexOf('/') + 1);
  }

  @Override
  public String toString() {
    return apiVersion + " " + name;
  }
}
