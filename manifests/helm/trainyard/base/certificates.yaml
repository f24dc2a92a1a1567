# Generated from manifests/cert-manager/certificates.yaml by `make generate`. Do not edit.
# The CA outlives the certificates that it signs, so renewing one changes no caBundle.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: kubeflow-trainer-self-signed
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: kubeflow-trainer-ca
spec:
  isCA: true
  commonName: trainyard-ca
  secretName: kubeflow-trainer-ca
  duration: 87600h0m0s
  privateKey:
    algorithm: ECDSA
    size: 256
    # Running jobs trust the CA's present key, so it must stay. Since cert-manager v1.18 the default is Always.
    rotationPolicy: Never
  issuerRef: {group: cert-manager.io, kind: Issuer, name: kubeflow-trainer-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: kubeflow-trainer-ca
spec:
  ca: {secretName: kubeflow-trainer-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: kubeflow-trainer-webhook-cert
spec:
  commonName: trainyard
  dnsNames: [kubeflow-trainer-controller-manager.kubeflow-system.svc]
  secretName: kubeflow-trainer-webhook-cert
  duration: 2160h0m0s
  usages: [digital signature, server auth]
  privateKey:
    algorithm: ECDSA
    size: 256
    encoding: PKCS8
    rotationPolicy: Always
  issuerRef: {group: cert-manager.io, kind: Issuer, name: kubeflow-trainer-ca}
