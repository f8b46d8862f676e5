rules:
  unpinned-uses:
    config:
      policies:
        # The template follows our major version, so that its users get fixes.
        plate/autonomy/*: ref-pin
        '*': hash-pin
  secrets-outside-env:
    # These secrets are the caller's, passed by name. We cannot choose an environment in someone else's repository.
    ignore: [autonomy.yml, work.yml, fix-until-green.yml]
