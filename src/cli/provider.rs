//! Choosing a provider: flags, then `JG_*` variables, then the credentials file.
//!
//! A key never chooses a provider, and never goes to one that it was not meant for.

use anyhow::{Context, Result, anyhow, ensure};

use super::args::ProviderArgs;
use super::variables::{self, Variables};
use super::{credentials, proxy};
use crate::jev::{Endpoint, Provider};

const CREDENTIALS_FILE: &str = "the credentials file";

pub(super) struct Choice {
    pub endpoint: Endpoint,
    /// The flag, variable or file that chose the provider.
    pub chosen_by: &'static str,
    /// The variable or file that held the key.
    pub key_from: Option<&'static str>,
}

/// `None` if nothing chooses a provider, and so a search stays local.
pub(super) fn choose(flags: &ProviderArgs) -> Result<Option<Choice>> {
    choose_from(flags, &variables::of_process, credentials::load)
}

fn choose_from(
    flags: &ProviderArgs,
    variables: Variables,
    load_saved: impl FnOnce() -> Result<Option<Endpoint>>,
) -> Result<Option<Choice>> {
    let given = Given::new(flags, variables);
    let saved = match load_saved() {
        // Damage to the file stops nothing that can do without it.
        Err(_) if given.is_complete() => None,
        saved => saved?,
    };
    let Some(chosen) = chosen_name(&given, saved.as_ref()) else {
        ensure!(
            flags.model.is_none(),
            "--model needs a provider; run `jg auth`, or name one with --provider"
        );
        return Ok(None);
    };
    let provider = Provider::named(&chosen.value)?;
    let saved = saved.filter(|saved| saved.provider == provider);

    let mut endpoint = Endpoint::new(
        provider,
        value_of(&given.base_url).or(saved.as_ref().map(|saved| &*saved.base_url)),
        value_of(&given.model).or(saved.as_ref().map(|saved| &*saved.model)),
    )?;
    let usual = if given.is_url_of_unknown_provider {
        &[]
    } else {
        provider.key_variables
    };
    let key = (given.key)
        .or_else(|| saved_key(saved, &endpoint))
        .or_else(|| usual.iter().find_map(|it| Setting::new(variables(it), it)));
    match &key {
        Some(key) => endpoint
            .set_key(&key.value)
            .with_context(|| format!("bad key in {}", key.source))?,
        None if endpoint.is_loopback => {}
        None => return Err(missing_key(&endpoint, usual)),
    }
    endpoint.proxy = proxy::choose(&endpoint, variables)?;
    Ok(Some(Choice {
        endpoint,
        chosen_by: chosen.source,
        key_from: key.map(|key| key.source),
    }))
}

/// A value, and the flag, variable or file that it came from.
#[derive(Clone)]
struct Setting {
    value: String,
    source: &'static str,
}

impl Setting {
    fn new(value: Option<impl Into<String>>, source: &'static str) -> Option<Self> {
        let value = value?.into();
        Some(Self { value, source })
    }
}

fn value_of(setting: &Option<Setting>) -> Option<&str> {
    Some(&setting.as_ref()?.value)
}

/// What the flags and the `JG_*` variables say.
struct Given {
    provider: Option<Setting>,
    base_url: Option<Setting>,
    model: Option<Setting>,
    key: Option<Setting>,
    /// The URL was given with no provider beside it. It may be anyone's, whichever provider then
    /// lends it a name, and so does not get the key in that provider's usual variable.
    is_url_of_unknown_provider: bool,
}

impl Given {
    fn new(flags: &ProviderArgs, variables: Variables) -> Self {
        let mut given = Self {
            provider: Setting::new(flags.provider.as_ref(), "--provider"),
            base_url: Setting::new(flags.base_url.as_ref(), "--base-url"),
            model: Setting::new(flags.model.as_ref(), "--model"),
            key: None,
            is_url_of_unknown_provider: false,
        };
        // The variables describe one provider together. A flag that names another sets them aside.
        if let (Some(by_flag), Some(by_variable)) = (&flags.provider, variables("JG_PROVIDER"))
            && *by_flag != by_variable
        {
            return given;
        }
        for (setting, name) in [
            (&mut given.provider, "JG_PROVIDER"),
            (&mut given.base_url, "JG_BASE_URL"),
            (&mut given.model, "JG_MODEL"),
            (&mut given.key, "JG_API_KEY"),
        ] {
            if setting.is_none() {
                *setting = Setting::new(variables(name), name);
            }
        }
        given.is_url_of_unknown_provider = match flags.base_url {
            Some(_) => given.provider.is_none(),
            None => given.base_url.is_some() && variables("JG_PROVIDER").is_none(),
        };
        given
    }

    fn is_complete(&self) -> bool {
        let Some(Ok(provider)) = value_of(&self.provider).map(Provider::named) else {
            return false;
        };
        let has_url = provider.base_url.is_some() || self.base_url.is_some();
        let has_model = provider.model.is_some() || self.model.is_some();
        self.key.is_some() && has_url && has_model
    }
}

/// The provider's name. A base URL with no provider named anywhere means `custom`.
fn chosen_name(given: &Given, saved: Option<&Endpoint>) -> Option<Setting> {
    given
        .provider
        .clone()
        .or_else(|| Setting::new(saved.map(|saved| saved.provider.name), CREDENTIALS_FILE))
        .or_else(|| Setting::new(Some("custom"), given.base_url.as_ref()?.source))
}

/// A saved key goes only to the very URL that it was saved for.
fn saved_key(saved: Option<Endpoint>, endpoint: &Endpoint) -> Option<Setting> {
    let key = saved.filter(|it| it.base_url == endpoint.base_url)?.key?;
    Setting::new(Some(key.reveal()), CREDENTIALS_FILE)
}

fn missing_key(endpoint: &Endpoint, usual_variables: &[&str]) -> anyhow::Error {
    let variables = match usual_variables.first() {
        Some(usual) => format!("JG_API_KEY or {usual}"),
        None => "JG_API_KEY".to_owned(),
    };
    anyhow!(
        "no key for {} at {}; run `jg auth`, set {variables}, or use --local",
        endpoint.provider.name,
        endpoint.base_url
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::variables::of_pairs;

    fn flags(provider: Option<&str>, base_url: Option<&str>) -> ProviderArgs {
        ProviderArgs {
            provider: provider.map(Into::into),
            base_url: base_url.map(Into::into),
            model: None,
        }
    }

    fn saved_vercel() -> Result<Option<Endpoint>> {
        let mut endpoint = Endpoint::new(Provider::named("vercel")?, None, None)?;
        endpoint.set_key("saved")?;
        Ok(Some(endpoint))
    }

    #[test]
    fn a_key_alone_chooses_no_provider() {
        let variables = of_pairs(&[("JG_API_KEY", "k"), ("TYPESAFE_API_KEY", "k")]);
        let choice = choose_from(&flags(None, None), &variables, || Ok(None));
        assert!(choice.unwrap().is_none());
    }

    #[test]
    fn a_flag_for_another_provider_sets_the_variables_aside() {
        let variables = of_pairs(&[("JG_PROVIDER", "typesafe"), ("JG_API_KEY", "k")]);
        let choice = choose_from(&flags(Some("vercel"), None), &variables, saved_vercel);
        let choice = choice.unwrap().unwrap();
        assert_eq!(choice.chosen_by, "--provider");
        assert_eq!(choice.key_from, Some(CREDENTIALS_FILE));
    }

    #[test]
    fn a_url_given_alone_gets_neither_the_saved_key_nor_the_usual_one() {
        let variables = of_pairs(&[("AI_GATEWAY_API_KEY", "k")]);
        let flags = flags(None, Some("https://other.test/v1"));
        let error = choose_from(&flags, &variables, saved_vercel).err().unwrap();
        assert!(error.to_string().starts_with("no key for vercel"));
    }

    #[test]
    fn a_url_in_a_variable_does_not_get_the_key_of_the_provider_in_a_flag() {
        let variables = of_pairs(&[
            ("JG_BASE_URL", "https://other.test/v1"),
            ("AI_GATEWAY_API_KEY", "k"),
        ]);
        let choice = choose_from(&flags(Some("vercel"), None), &variables, || Ok(None));
        assert!(
            choice
                .err()
                .unwrap()
                .to_string()
                .starts_with("no key for vercel")
        );
    }

    #[test]
    fn a_key_in_a_variable_goes_to_the_url_that_is_saved_for_its_provider() {
        let url = "https://gateway.test/v1";
        let saved = || {
            Ok(Some(Endpoint::new(
                Provider::named("vercel")?,
                Some(url),
                None,
            )?))
        };
        let variables = of_pairs(&[("JG_PROVIDER", "vercel"), ("JG_API_KEY", "k")]);
        let choice = choose_from(&flags(None, None), &variables, saved);
        assert_eq!(choice.unwrap().unwrap().endpoint.base_url, url);
    }

    #[test]
    fn a_damaged_file_does_not_stop_variables_that_say_everything() {
        let variables = of_pairs(&[("JG_PROVIDER", "typesafe"), ("JG_API_KEY", "k")]);
        let choice = choose_from(&flags(None, None), &variables, || Err(anyhow!("damaged")));
        assert_eq!(choice.unwrap().unwrap().key_from, Some("JG_API_KEY"));
    }
}
