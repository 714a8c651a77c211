//! Downloading the default model from a stand-in hub.

use std::cell::Cell;
use std::fs;
use std::path::Path;

use inquest_stand_in::{Received, Reply, Server};
use inquest_vectors::Hub;
use tempfile::TempDir;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const REPOSITORY: &str = "models--Xenova--all-MiniLM-L6-v2";

fn hub(server: &Server, home: &Path, more: &[(&str, &str)]) -> Hub {
    let url = server.url();
    let variables = [&[("HF_ENDPOINT", url.as_str()), ("HOME", home.to_str().unwrap())], more].concat();
    Hub::from_variables(&|name| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.into()))
}

/// Serves each file with its own name for content.
fn mirror(request: &Received) -> Reply {
    Reply::text(200, request.path.rsplit('/').next().unwrap())
}

#[test]
fn the_model_lands_in_the_standard_cache_and_is_downloaded_once() {
    let (home, storage) = (TempDir::new().unwrap(), Server::start(mirror));
    let storage_url = storage.url();
    let server = Server::start(move |request| {
        let location = format!("{storage_url}{}", request.path);
        Reply::text(302, "").with_header("location", &location).with_header("x-repo-commit", COMMIT)
    });
    let hub = hub(&server, home.path(), &[("HF_TOKEN", "hf_secret")]);
    assert_eq!(hub.cached(), None);
    let last = Cell::new((0, None));
    let folder = hub.download(&|done, size| last.set((done, size)), &Default::default()).unwrap();

    let repository = home.path().join(".cache/huggingface/hub").join(REPOSITORY);
    assert_eq!(folder, repository.join("snapshots").join(COMMIT));
    assert_eq!(fs::read_to_string(repository.join("refs/main")).unwrap(), COMMIT);
    assert_eq!(fs::read_to_string(folder.join("onnx/model.onnx")).unwrap(), "model.onnx");
    assert_eq!(last.get(), (10, Some(10)));
    assert_eq!(hub.download(&|_, _| {}, &Default::default()).unwrap(), folder);

    let requests = server.received();
    assert_eq!(requests.len(), 3);
    assert_eq!(requests[2].path, format!("/Xenova/all-MiniLM-L6-v2/resolve/{COMMIT}/onnx/model.onnx"));
    assert_eq!(requests[2].header("authorization"), Some("Bearer hf_secret"));
    assert_eq!(storage.received()[1].header("authorization"), None);
}

#[test]
fn the_most_specific_variable_places_the_cache() {
    let (home, server) = (TempDir::new().unwrap(), Server::start(mirror));
    let variables = [("HF_HUB_CACHE", "~/a"), ("HF_HOME", "~/b"), ("XDG_CACHE_HOME", "~/c")];
    for (first, cache) in ["a", "b/hub", "c/huggingface/hub"].into_iter().enumerate() {
        let folder =
            hub(&server, home.path(), &variables[first..]).download(&|_, _| {}, &Default::default()).unwrap();
        assert_eq!(folder, home.path().join(cache).join(REPOSITORY).join("snapshots/main"));
    }
}

#[test]
fn the_draft_of_a_killed_download_is_deleted_and_that_of_a_running_one_is_kept() {
    let (home, server) = (TempDir::new().unwrap(), Server::start(mirror));
    let folder = home.path().join(REPOSITORY).join("snapshots/main/onnx");
    let [killed, running] = ["a.inquest-draft", "b.inquest-draft"].map(|name| folder.join(name));
    fs::create_dir_all(&folder).unwrap();
    fs::File::create(&killed).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    fs::File::create(&running).unwrap();
    hub(&server, home.path(), &[("HF_HUB_CACHE", "~")]).download(&|_, _| {}, &Default::default()).unwrap();
    assert_eq!([killed.exists(), running.exists()], [false, true]);
}

#[test]
fn offline_mode_sends_nothing_and_uses_the_cache() {
    let (home, server) = (TempDir::new().unwrap(), Server::start(mirror));
    let offline = hub(&server, home.path(), &[("HF_HUB_OFFLINE", "True")]);
    assert!(
        offline.download(&|_, _| {}, &Default::default()).unwrap_err().to_string().contains("HF_HUB_OFFLINE")
    );
    assert!(server.received().is_empty());
    let folder = hub(&server, home.path(), &[("HF_HUB_OFFLINE", "0")])
        .download(&|_, _| {}, &Default::default())
        .unwrap();
    assert_eq!(offline.download(&|_, _| {}, &Default::default()).unwrap(), folder);
}

#[test]
fn a_failed_download_caches_nothing_and_says_what_to_do() {
    for (reply, complaint) in [
        (Reply::text(200, "ff\r\nhalf").with_header("transfer-encoding", "chunked"), "cut short"),
        (Reply::text(200, ""), "cut short"),
        (Reply::text(401, "no"), "HF_TOKEN"),
        (Reply::stall(), "in time"),
        (Reply::hang_up(), "closed"),
    ] {
        let home = TempDir::new().unwrap();
        let server =
            Server::start(move |r| if r.path.ends_with(".onnx") { reply.clone() } else { mirror(r) });
        let hub = hub(&server, home.path(), &[("HF_HUB_DOWNLOAD_TIMEOUT", "2")]);
        let message = hub.download(&|_, _| {}, &Default::default()).unwrap_err().to_string();
        assert!(message.contains(complaint) && message.contains("--no-vectors"), "{message}");
        assert_eq!(hub.cached(), None);
    }
}
