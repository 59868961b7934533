package dev.sluice.local;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * A self-signed certificate for the loopback address, in the formats that Redis, Kafka and the JDK
 * read.
 */
public final class Certificates {
  private static final String ALIAS = "local";

  private final Path dir;
  private final String password = Secrets.generate();
  private final SocketFactory socketFactory;

  private Certificates(Path dir) throws IOException, GeneralSecurityException {
    this.dir = dir;
    Disk.delete(keyStore());
    ChildProcess.run(
        "keytool",
        new ProcessBuilder(
            Programs.jdk("keytool"),
            "-J-XX:TieredStopAtLevel=1",
            "-genkeypair",
            "-alias",
            ALIAS,
            "-keyalg",
            "EC",
            "-validity",
            "365",
            "-dname",
            "CN=localhost",
            "-ext",
            "SAN=ip:" + Ports.HOST + ",dns:localhost",
            "-storetype",
            "PKCS12",
            "-keystore",
            keyStore().toString(),
            "-storepass",
            password),
        dir.resolve("keytool.log"));
    char[] secret = password.toCharArray();
    KeyStore keys = KeyStore.getInstance(keyStore().toFile(), secret);
    Disk.write(certificate(), pem("CERTIFICATE", keys.getCertificate(ALIAS).getEncoded()));
    Disk.write(privateKey(), pem("PRIVATE KEY", keys.getKey(ALIAS, secret).getEncoded()));

    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry(ALIAS, keys.getCertificate(ALIAS));
    try (OutputStream out = Files.newOutputStream(trustStore())) {
      trusted.store(out, secret);
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    socketFactory = context.getSocketFactory();
  }

  /** Makes a new key and certificate in the folder. */
  public static Certificates create(Path dir) {
    try {
      return new Certificates(Disk.folder(dir));
    } catch (IOException | GeneralSecurityException e) {
      throw new LocalStackException("Could not make a certificate in " + dir + ": " + e, e);
    }
  }

  /** The certificate, as PEM. */
  public Path certificate() {
    return dir.resolve("certificate.pem");
  }

  /** A PKCS12 store that trusts the certificate. */
  public Path trustStore() {
    return dir.resolve("trust.p12");
  }

  /** The password of the trust store. */
  public String password() {
    return password;
  }

  /** Options that make another JVM trust the certificate. */
  public List<String> jvmOptions() {
    return List.of(
        "-Djavax.net.ssl.trustStore=" + trustStore(),
        "-Djavax.net.ssl.trustStorePassword=" + password);
  }

  Path privateKey() {
    return dir.resolve("key.pem");
  }

  Path keyStore() {
    return dir.resolve("key.p12");
  }

  SocketFactory socketFactory() {
    return socketFactory;
  }

  private static String pem(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }
}
