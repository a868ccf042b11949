package dev.heatsink.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * The files for one end of TLS. Its methods block, and throw {@link IllegalArgumentException} with
 * the name of the file that is wrong, but never with its content.
 *
 * @param certificate what this end shows: its own certificate, and then any intermediates
 * @param authorities who must have signed the other end's certificate
 */
record PemFiles(@Nullable Path certificate, @Nullable Path key, @Nullable Path authorities) {
  private static final int MOST_BYTES = 1 << 20;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  boolean isEmpty() {
    return certificate == null && key == null && authorities == null;
  }

  /** Reads the files once, so that what is checked is also what is used. */
  Content read() {
    return new Content(this, Stream.of(certificate, key, authorities).map(PemFiles::text).toList());
  }

  private static String text(@Nullable Path file) {
    if (file == null) {
      return "";
    }
    if (file.toString().contains("-----")) {
      throw new IllegalArgumentException("give the name of a PEM file, not its content");
    }
    try (InputStream in = new FileInputStream(file.toFile())) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new IllegalArgumentException(file + " is larger than 1 MiB");
      }
      return new String(bytes, UTF_8).replace(BYTE_ORDER_MARK, "");
    } catch (IOException unreadable) {
      throw new IllegalArgumentException("cannot read " + unreadable.getMessage(), unreadable);
    }
  }

  /** What the files held at one time. */
  record Content(PemFiles files, List<String> texts) {
    /** Returns null if there is no certificate to show. */
    @Nullable KeyManagerFactory identity() {
      if (files.certificate == null) {
        return null;
      }
      try {
        if (texts.get(1).contains("ENCRYPTED")) {
          throw new GeneralSecurityException("the key must have no passphrase");
        }
        // Vert.x reads older key formats too, and needs an instance of itself only to open files.
        PemKeyCertOptions pair = pair();
        KeyManagerFactory identity = pair.getKeyManagerFactory(null);
        String alias = pair.loadKeyStore(null).aliases().nextElement();
        X509KeyManager keys = (X509KeyManager) identity.getKeyManagers()[0];
        check(keys.getCertificateChain(alias)[0], keys.getPrivateKey(alias));
        return identity;
      } catch (Exception unfit) {
        throw unusable(files.certificate + " with " + files.key, unfit);
      }
    }

    /** Returns the certificate that is shown, or null if there is none. */
    @Nullable X509Certificate shown() {
      try {
        KeyStore store = files.certificate == null ? null : pair().loadKeyStore(null);
        return store == null
            ? null
            : (X509Certificate) store.getCertificate(store.aliases().nextElement());
      } catch (Exception unfit) {
        throw unusable(files.certificate + " with " + files.key, unfit);
      }
    }

    /** Returns null if no authorities are named. */
    @Nullable TrustManagerFactory trust() {
      if (files.authorities == null) {
        return null;
      }
      try {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        InputStream pem = new ByteArrayInputStream(pem(2).getBytes());
        for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
          store.setCertificateEntry("authority " + store.size(), each);
        }
        if (store.size() == 0) {
          throw new GeneralSecurityException("it holds no certificate");
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        return trust;
      } catch (GeneralSecurityException | IOException unfit) {
        throw unusable(files.authorities + " as certificates of authorities", unfit);
      }
    }

    /** Leaves the key out. */
    @Override
    public String toString() {
      return files.toString();
    }

    private PemKeyCertOptions pair() {
      return new PemKeyCertOptions().setCertValue(pem(0)).setKeyValue(pem(1));
    }

    private Buffer pem(int index) {
      return Buffer.buffer(texts.get(index));
    }

    private static void check(X509Certificate certificate, PrivateKey key)
        throws GeneralSecurityException {
      try {
        certificate.checkValidity();
      } catch (CertificateExpiredException expired) {
        throw new GeneralSecurityException(
            "the certificate has expired, at " + certificate.getNotAfter().toInstant(), expired);
      }
      Signature signature =
          Signature.getInstance(
              key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      if (!signature.verify(signed)) {
        throw new GeneralSecurityException("the key does not belong to the certificate");
      }
    }

    private static IllegalArgumentException unusable(String what, Exception cause) {
      return new IllegalArgumentException("cannot use " + what + ": " + cause.getMessage());
    }
  }
}
