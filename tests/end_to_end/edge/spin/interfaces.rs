//! The functions of Spin's own that the edge may import. An edge that imports any other fails to link.

use fermyon::spin::{key_value, variables};
use wasmtime::component::{HasSelf, Linker, Resource};

use super::State;

wasmtime::component::bindgen!({
    inline: "
        package fermyon:spin@2.0.0;
        interface variables {
            variant error { invalid-name(string), undefined(string), provider(string), other(string) }
            get: func(name: string) -> result<string, error>;
        }
        interface key-value {
            variant error { store-table-full, no-such-store, access-denied, other(string) }
            resource store {
                open: static func(label: string) -> result<store, error>;
                get: func(key: string) -> result<option<list<u8>>, error>;
                set: func(key: string, value: list<u8>) -> result<_, error>;
                delete: func(key: string) -> result<_, error>;
                get-keys: func() -> result<list<string>, error>;
            }
        }
        world platform { import variables; import key-value; }
    ",
});

type Store = Resource<key_value::Store>;

pub fn add_to_linker(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    Platform::add_to_linker::<_, HasSelf<_>>(linker, |state| state)
}

impl variables::Host for State {
    fn get(&mut self, name: String) -> Result<String, variables::Error> {
        self.settings.variables.get(&name).cloned().ok_or(variables::Error::Undefined(name))
    }
}

impl key_value::Host for State {}

impl key_value::HostStore for State {
    fn open(&mut self, label: String) -> Result<Store, key_value::Error> {
        let is_allowed = self.settings.stores.contains(&label);
        is_allowed.then(|| Resource::new_own(0)).ok_or(key_value::Error::AccessDenied)
    }

    fn get(&mut self, _: Store, key: String) -> Result<Option<Vec<u8>>, key_value::Error> {
        Ok(self.key_values.lock().unwrap().get(&key).cloned())
    }

    fn set(&mut self, _: Store, key: String, value: Vec<u8>) -> Result<(), key_value::Error> {
        self.key_values.lock().unwrap().insert(key, value);
        Ok(())
    }

    fn delete(&mut self, _: Store, key: String) -> Result<(), key_value::Error> {
        self.key_values.lock().unwrap().remove(&key);
        Ok(())
    }

    fn get_keys(&mut self, _: Store) -> Result<Vec<String>, key_value::Error> {
        Ok(self.key_values.lock().unwrap().keys().cloned().collect())
    }

    fn drop(&mut self, _: Store) -> wasmtime::Result<()> {
        Ok(())
    }
}
