autocmd BufNewFile,BufRead *.esk setfiletype esker
