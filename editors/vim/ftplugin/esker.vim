" Comments in esker recipes, and :make to check one and go to its mistake.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal commentstring=#\ %s comments=:#
setlocal makeprg=esker\ check\ %:S errorformat=%f:%l:%c:\ %m,%-G%.%#
let b:undo_ftplugin = 'setlocal commentstring< comments< makeprg< errorformat<'
