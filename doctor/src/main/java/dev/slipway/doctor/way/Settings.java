package dev.slipway.doctor.way;

/**
 * Where the user changes the way to a server, in the words of a fix.
 *
 * @param renewal a sentence on getting new credentials
 * @param namesServer whether it can hold a name to expect in the certificate
 */
public record Settings(String address, String authority, String renewal, boolean namesServer) {
  public static final Settings KUBECONFIG =
      new Settings(
          "`server` in the kubeconfig",
          "`certificate-authority-data` in the kubeconfig",
          "Log in again or get a new kubeconfig; with kubeadm, `kubeadm certs renew admin.conf` on a control-plane node renews /etc/kubernetes/admin.conf.",
          true);
}
